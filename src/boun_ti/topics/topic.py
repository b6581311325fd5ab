"""The topics of one set of posts, as objects."""

from dataclasses import dataclass, field, fields
from typing import Any

from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.topics.articles import article_fields
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import RankedTimeline, rank_timeline

EVIDENCE = ("terms", "share", "examples", "section")


@dataclass(frozen=True)
class Topic:
    """One ranked article, with the fields of a timeline's row. Its evidence is gathered when first asked for.

    The fields are `rank`, `title`, `score`, `confidence`, `clear`, `url`, `page_id`, `revision_id` and `wiki`.
    `confidence` is the chance that it is a subject of the posts, and None under the paper's methods.
    `clear` is false when the posts have no subject, or the index lacks it.

    >>> topic = index.topics("posts.csv", until="2026-03-10T19:05")[0]
    >>> topic.rank, topic.title, topic.share
    (1, 'Flood', 0.625)
    """

    title: str
    score: float
    url: str | None
    page_id: int | None
    revision_id: int | None
    rank: int
    clear: bool
    confidence: float | None
    wiki: str
    _evidence: RankedTimeline | dict[str, Any] = field(repr=False, compare=False)

    @property
    def terms(self) -> list[str]:
        """The terms that carried it, heaviest first."""
        return list(self._gathered()["terms"])

    @property
    def share(self) -> float:
        """The share of the posts that link it."""
        return float(self._gathered()["share"])

    @property
    def examples(self) -> list[str]:
        """The posts that link it and share most with it."""
        return list(self._gathered()["examples"])

    @property
    def section(self) -> str | None:
        """The heading of the article's section that matches the posts best."""
        section: str | None = self._gathered()["section"]
        return section

    def as_dict(self) -> dict[str, Any]:
        """Return every field, evidence included.

        >>> "flood" in topic.as_dict()["terms"]
        True
        """
        return {name: getattr(self, name) for name in (*_COLUMNS, *EVIDENCE)}

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy takes its evidence along, and leaves the posts behind.
        return Topic, (*(getattr(self, name) for name in _COLUMNS), self._gathered())

    def _gathered(self) -> dict[str, Any]:
        if isinstance(self._evidence, dict):
            return self._evidence
        found, row = self._evidence.listed_evidence, self.rank - 1
        share = int(found.supporting[row]) / len(self._evidence.posts[0])
        return dict(zip(EVIDENCE, (found.terms[row], share, found.examples[row], found.sections[row]), strict=True))


_COLUMNS = [column.name for column in fields(Topic) if column.compare]


def rank_texts(index: StoredIndex, source: Any, options: TopicOptions) -> list[Topic]:
    """Rank all the posts of a source as one set."""
    check_one_set(options)
    return topics_of(rank_timeline(index, source, options))


def check_one_set(options: TopicOptions) -> None:
    if options.window is not None or options.by is not None:
        raise InputError("topics ranks all the posts as one set. For windows and groups, use timeline.")


def topics_of(timeline: RankedTimeline) -> list[Topic]:
    index, ranked = timeline.index, timeline.columns
    count = len(ranked["article"])
    columns: dict[str, list[Any]] = article_fields(index, ranked["article"]) | {
        "rank": list(range(1, count + 1)),
        "wiki": [index.wiki] * count,
    }
    for name in "score", "clear", "confidence":
        columns[name] = ranked[name].tolist() if name in ranked else [None] * count
    return [Topic(**{name: columns[name][row] for name in _COLUMNS}, _evidence=timeline) for row in range(count)]
