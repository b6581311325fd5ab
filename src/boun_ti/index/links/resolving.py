"""The step of the merge that resolves links and names to articles."""

from dataclasses import dataclass

import numpy as np

from boun_ti.columns.ragged import Offsets, row_of_each, take_rows
from boun_ti.index.build.catalogue import NO_ARTICLE, Catalogue
from boun_ti.index.build.parts import Ids, PlacedPart
from boun_ti.index.lexicon.phrase_writer import ANCHOR, KIND_BITS, PhraseUses
from boun_ti.index.lexicon.phrases import DISAMBIGUATION, REDIRECT, SHORT_TITLE, TITLE, phrase_keys
from boun_ti.index.storage.sorting import pairs_of, rows_of, starts_of_runs
from boun_ti.wikipedia.pages import PageKind


@dataclass(frozen=True, eq=False)
class Resolved:
    """A part's links and names, in the index's ids for articles and terms."""

    outgoing: tuple[Ids, Offsets]
    names: PhraseUses


def resolve(catalogue: Catalogue, longest_anchor: int, placed: PlacedPart) -> Resolved:
    part = placed.load()
    pages = slice(placed.first_page, placed.first_page + len(part.kinds))
    article_of, is_article = catalogue.articles_of_pages(pages), catalogue.is_article[pages]
    sources, targets = row_of_each(part.link_offsets), catalogue.articles_of(part.targets)[part.link_targets]
    is_live = (targets != NO_ARTICLE) & catalogue.is_kept[pages][sources]
    sources, targets, anchors = sources[is_live], targets[is_live], part.link_phrases[is_live]

    is_link = is_article[sources] & (article_of[sources] != targets)
    pairs = np.sort(pairs_of(article_of[sources[is_link]], targets[is_link]))
    outgoing = rows_of(pairs[starts_of_runs(pairs)], placed.first_article, placed.first_article + len(placed.articles))

    lengths = np.diff(part.phrase_offsets)
    whole, short = part.title_phrases, part.short_title_phrases
    uses = [
        (TITLE, whole, article_of, is_article),
        (SHORT_TITLE, short, article_of, is_article & (short != whole)),
        (REDIRECT, short, article_of, ~is_article & (article_of != NO_ARTICLE)),
        (DISAMBIGUATION, short[sources], targets, part.kinds[sources] == PageKind.DISAMBIGUATION),
        (ANCHOR, anchors, targets, is_article[sources] & (lengths[anchors] <= longest_anchor)),
    ]
    used = np.concatenate([phrases[is_use] for _, phrases, _, is_use in uses])
    values = np.concatenate(
        [articles[is_use].astype(np.uint32) << KIND_BITS | kind for kind, _, articles, is_use in uses]
    )

    is_used = np.bincount(used, minlength=len(lengths)) > 0
    place_of = np.cumsum(is_used) - 1
    terms, offsets = take_rows(part.phrase_terms, part.phrase_offsets, np.flatnonzero(is_used))
    phrases = phrase_keys(placed.term_ids().take(terms), offsets)
    has_terms = lengths[used] > 0
    return Resolved(outgoing, PhraseUses(phrases, place_of[used[has_terms]], values[has_terms]))
