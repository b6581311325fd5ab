"""How an article changed, from a wiki's Action API."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from boun_ti.errors import DownloadError
from boun_ti.wikipedia.apis import Parsed, Wikimedia, time_of
from boun_ti.wikipedia.history.revisions import (
    REVERT_RADIUS,
    Change,
    Revision,
    Span,
    bounding_revisions,
    change_between,
)

MOST_PAGES = 200  # of 500 revisions each


def fetch_change(wikimedia: Wikimedia, title: str, span: Span) -> Change | None:
    """Return how an article changed. Hashes show the reverts, so only two texts are fetched."""
    earlier = _revisions(wikimedia, title, span, rvstart=_stamp(span[0] - 1), rvdir="older", rvlimit=REVERT_RADIUS + 1)
    revisions = next(earlier)[::-1]
    for page in _revisions(wikimedia, title, span, rvstart=_stamp(span[0]), rvdir="newer", rvlimit="max"):
        revisions += page
        if sum(revision.time >= span[1] for revision in revisions) > REVERT_RADIUS:
            break
    if not (bounds := bounding_revisions(revisions, [span]).get(span)):
        return None
    ids = [revision.id for revision in bounds if revision]
    query = {"revids": "|".join(map(str, ids)), "rvprop": "ids|content", "rvslots": "main"}
    texts = _query(wikimedia, query, span, lambda reply: {one["revid"]: _text(one) for one in _listed(reply)})
    if not all(texts.get(revision) for revision in ids):
        return None
    return change_between(texts[ids[0]] if bounds[0] else "", texts[ids[-1]])


def _revisions(wikimedia: Wikimedia, title: str, span: Span, **query: str | int) -> Iterator[list[Revision]]:
    query |= {"titles": title, "rvprop": "ids|timestamp|sha1|size"}
    more: dict[str, str] = {}
    for _ in range(MOST_PAGES):
        revisions, more = _query(wikimedia, query | more, span, _page_of_revisions)
        yield revisions
        if not more:
            return
    raise DownloadError(f"{wikimedia.action_url} lists over {MOST_PAGES} pages of edits to {title!r} in one burst.")


def _query(wikimedia: Wikimedia, query: dict[str, Any], span: Span, parse: Callable[[Any], Parsed]) -> Parsed:
    common = {"action": "query", "prop": "revisions", "format": "json", "formatversion": 2, "maxlag": 5}
    return wikimedia.ask(wikimedia.action_url, common | query, span[1], parse)


def _listed(reply: Any) -> list[Any]:
    return [revision for page in reply["query"].get("pages", []) for revision in page.get("revisions", [])]


def _page_of_revisions(reply: Any) -> tuple[list[Revision], dict[str, str]]:
    """Hidden and blank revisions are left out, as from a dump."""
    revisions = [
        Revision(one["revid"], _microseconds(one["timestamp"]), one["sha1"], not one.get("parentid"))
        for one in _listed(reply)
        if one.get("sha1") and one["size"]
    ]
    return revisions, dict(reply.get("continue", {}))


def _text(revision: Any) -> str:
    return revision["slots"]["main"].get("content", "")


def _stamp(microseconds: int) -> str:
    return f"{time_of(microseconds):%Y-%m-%dT%H:%M:%SZ}"


def _microseconds(stamp: str) -> int:
    return int(datetime.fromisoformat(stamp).timestamp()) * 1_000_000
