"""What the user says that names mean, applied to the linker's links."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from boun_ti._core import LINK
from boun_ti.columns.ragged import Offsets, offsets_of, row_of_each
from boun_ti.index.names.table import phrase_keys
from boun_ti.linking.links import Links
from boun_ti.linking.mentions.finding import Records
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.table import POSTS_A_STEP
from boun_ti.text.phrases import Phrases
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import hash_strings

SURE = 0.9


@dataclass(frozen=True)
class Corrections:
    fixed: dict[str, int | str]  # a name's article, or the subject with no article that it stands for
    banned: dict[str, list[int] | None]  # the articles that a name never means. None is all.
    blocked: list[int]

    def __bool__(self) -> bool:
        return bool(self.fixed or self.banned or self.blocked)


def wording_posts(links: Links) -> Integers:
    """Return a post of each wording."""
    posts = np.empty(len(links.voices), np.int64)
    posts[links.wordings] = np.arange(len(links.wordings))
    return posts


def overlapping(spans: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Pair the spans of one `row` that share a token. The columns of the second end in _right."""
    pairs = spans.join(others, "row")
    return pairs.filter(
        pl.col("first_token") <= pl.col("last_token_right"), pl.col("first_token_right") <= pl.col("last_token")
    )


def correct(links: Links, corrections: Corrections) -> None:
    """Each fixed name becomes a usage of its own. It yields only to a longer name."""
    keys, names = links.name_keys, list(corrections.fixed)
    usages = np.where(np.isin(links.targets, corrections.blocked), -1, np.arange(len(keys)))
    for key, articles in zip(_keys(links, list(corrections.banned)), corrections.banned.values(), strict=True):
        usages[(keys == key) & (articles is None or np.isin(links.targets, articles))] = -1
    for number, key in enumerate(_keys(links, names)):
        if names[number][0] not in "#@$":
            usages[keys == key] = len(keys) + number
    _add_usages(links, list(corrections.fixed.values()))
    links.replace(_corrected(links, usages, Phrases(names, links.index.language, links.corpus.vocabulary)))


def _keys(links: Links, names: list[str]) -> list[np.uint64]:
    from boun_ti.text.tokenizer import units_of

    tokens = units_of(Strings.of(names), links.index.language)
    return list(phrase_keys(hash_strings(tokens.vocabulary.strings)[tokens.ids], tokens.offsets))


def _add_usages(links: Links, meanings: list[int | str]) -> None:
    """To the ranking, they look like the usages that the linker is sure of."""
    sure = [column[(links.confidences >= SURE) & ~np.isnan(column)] for column in links.signals]
    usual = np.array([[np.median(values) if len(values) else 0] for values in sure], np.float32)
    links.signals = np.hstack([links.signals, usual.repeat(len(meanings), axis=1)])
    targets = [
        len(links.index) + links.unknown.add(Strings.of([meaning]))[0] if isinstance(meaning, str) else meaning
        for meaning in meanings
    ]
    links.targets = np.append(links.targets, np.array(targets, np.int64))
    links.confidences = np.pad(links.confidences, (0, len(meanings)), constant_values=1)
    links.forms, links.name_keys = np.pad(links.forms, (0, len(meanings))), np.pad(links.name_keys, (0, len(meanings)))


def _corrected(links: Links, usages: Integers, fixed: Phrases) -> Iterator[tuple[Records, Offsets]]:
    posts, length = wording_posts(links), pl.col("last_token") - pl.col("first_token")
    longer_by = pl.col("last_token_right") - pl.col("first_token_right") - length
    for first in range(0, len(posts), POSTS_A_STEP):
        wordings = np.arange(first, min(first + POSTS_A_STEP, len(posts)))
        found, offsets = links.of_wordings(wordings)
        spans = {name: found[name].astype(np.int64) for name in ("first_token", "last_token")}
        made = pl.DataFrame({"row": row_of_each(offsets), **spans, "usage": usages[found["usage"]]})
        made = made.filter(pl.col("usage") >= 0)
        named = fixed.find(links.corpus.tokens(posts[wordings]))
        named = named.with_columns(usage=pl.col("phrase") + len(usages)).drop("phrase")
        named = named.join(overlapping(named, pl.concat([made, named])).filter(longer_by > 0), named.columns, "anti")
        rows = pl.concat([made.join(overlapping(made, named), made.columns, "anti"), named])
        rows = rows.sort("row", "first_token", "usage")
        chosen = rows["usage"].to_numpy()
        rows = rows.with_columns(target=links.targets[chosen], doubt=-links.confidences[chosen])
        rows = rows.with_columns(is_best=pl.col("doubt").rank("ordinal").over("row", "target") == 1)
        records = np.empty(len(rows), LINK)
        for name in LINK.names or ():
            records[name] = rows[name].to_numpy()
        yield records, offsets_of(np.bincount(rows["row"].to_numpy(), minlength=len(wordings)))
