"""A codebook's titles, found in an index."""

from collections.abc import Sequence

import numpy as np

from boun_ti.corpus.corpus import Corpus
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.articles import Articles
from boun_ti.linking.corrections import Corrections, correct
from boun_ti.linking.links import Links, link_corpus
from boun_ti.linking.model.forests import Integers
from boun_ti.threads import threads_for
from boun_ti.topics.articles import no_article
from boun_ti.topics.options import LinkOptions
from boun_ti.topics.themes.codebook import Codebook, Place, Theme


def check_titles(index: StoredIndex, book: Codebook) -> None:
    """Refuse a mistaken title before any post is read."""
    corrections_of(index, book)
    for theme in book.themes.values():
        articles_of(index, book, theme)


def articles_of(index: StoredIndex, book: Codebook, theme: Theme) -> list[int]:
    """Return the articles of a theme's titles, leaving out its subjects."""
    titles = [title for title in theme.titles if subject_named(book, title) is None]
    articles, place = _find(index, book, ("themes", theme.name, "titles"), titles), ("themes", theme.name, "titles")
    blocked = blocked_articles(index, book)
    for title, article in zip(titles, articles, strict=True):
        if article in blocked:
            raise book.error((*place, title), f"{title!r} is also blocked, so no post could match it.")
    return articles


def subject_named(book: Codebook, title: str) -> Theme | None:
    theme = book.theme(title)
    return theme if theme and theme.name in book.subjects else None


def blocked_articles(index: StoredIndex, book: Codebook) -> list[int]:
    return _find(index, book, ("block",), book.blocked)


def corrections_of(index: StoredIndex, book: Codebook) -> Corrections:
    fixed: dict[str, int | str] = {name: subject for subject, names in book.subjects.items() for name in names}
    blocked = blocked_articles(index, book)
    for name, title in book.fixed.items():
        subject = subject_named(book, title)
        fixed[name] = subject.name if subject else _find(index, book, ("names", name), [title])[0]
        if fixed[name] in blocked:
            raise book.error(("names", name), f"{title!r} is also blocked. To link nothing, write false.")
    banned = {
        name: None if titles is None else _find(index, book, ("names", name), titles)
        for name, titles in book.banned.items()
    }
    return Corrections(fixed, banned, blocked)


def corrected_links(
    index: StoredIndex,
    corpus: Corpus,
    options: LinkOptions,
    parts: Sequence[Integers] = (),
    articles: Articles | None = None,
) -> Links:
    links = link_corpus(index, corpus, options.background, threads_for(len(corpus), options.threads), parts, articles)
    if corrections := corrections_of(index, options.book):
        correct(links, corrections)
    return links


def _find(index: StoredIndex, book: Codebook, place: Place, titles: Sequence[str]) -> list[int]:
    articles = index.find_titles(titles) if titles else np.empty(0, np.int64)
    for title in (title for title, article in zip(titles, articles, strict=True) if article < 0):
        raise book.error((*place, title), no_article(index, title) + " A subject that it lacks goes under [subjects].")
    return articles.tolist()
