"""Page views and edits from Wikimedia's APIs, one call at a time, with a cache on disk."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import numpy as np

from boun_ti.errors import DownloadError, InputError
from boun_ti.wikipedia.client import CONTACT_VARIABLE, Client, TryAgain, contact, retry_after
from boun_ti.wikipedia.history.revisions import (
    REVERT_RADIUS,
    Change,
    Revision,
    Span,
    bounding_revisions,
    change_between,
)
from boun_ti.wikipedia.pageviews.files import is_wikimedia, project_of, recordings_of_reply
from boun_ti.wikipedia.pageviews.recordings import DAY, Recording
from boun_ti.wikipedia.site import Site
from boun_ti.writing import replacing

Parsed = TypeVar("Parsed")

FIRST_VIEWS = 16_617 * DAY  # 1 July 2015
SETTLING_TIME = 3 * DAY  # until then views may not be loaded, nor edits reverted, so replies are not kept
SECONDS_A_CALL = 60 / 200
MOST_PAGES = 200  # of 500 revisions each
_PASSING_ERRORS = {"maxlag", "ratelimited", "readonly"}


def check_may_ask(site: Site) -> None:
    """Refuse, before any work, what Wikimedia should not be asked or is likely to turn away."""
    if not is_wikimedia(site):
        raise InputError("--online would send titles to Wikimedia, but this is not an index of its wikis.")
    if not re.search(r"\S@\S+\.\S|https?://\S", contact()):
        raise InputError(
            f"--online needs your email address or web page in {CONTACT_VARIABLE}: "
            "Wikimedia's APIs turn away clients that give none."
        )


class Wikimedia:
    """`mirror` is the address of a server that stands in for both APIs. `pause` is the least time between calls."""

    def __init__(self, client: Client, site: Site, cache: Path, pause: float, mirror: str | None = None) -> None:
        self._client, self._site, self._cache, self._pause = client, site, cache, pause
        project, mirror = project_of(site), mirror and mirror.rstrip("/")
        self._views_url = f"{mirror or 'https://wikimedia.org'}/api/rest_v1/metrics/pageviews/per-article/{project}"
        self._action_url = f"{mirror or f'https://{project}.org'}/w/api.php"
        self._next_call = 0.0

    def views(self, title: str, span: Span) -> Recording | None:
        """Return a title's daily views, or None where they are unknown. A 404 does not tell zero from not loaded."""
        start, end = max(span[0] // DAY * DAY, FIRST_VIEWS), span[1]
        if start >= end:
            return None
        days = "/".join(f"{_moment(moment):%Y%m%d}00" for moment in (start, end - 1))
        url = f"{self._views_url}/all-access/user/{quote(title.replace(' ', '_'), safe='')}/daily/{days}"
        recording = self._ask(url, {}, end, lambda reply: reply and recordings_of_reply(reply, self._site).get(title))
        if recording and _is_settled(end):  # then the days left out at either end are zeros too
            return replace(recording, starts=np.arange(start, end, DAY))
        return recording

    def change(self, title: str, span: Span) -> Change | None:
        """Return how an article changed. Hashes show the reverts, so only two texts are fetched."""
        earlier = self._revisions(title, span, rvstart=_stamp(span[0] - 1), rvdir="older", rvlimit=REVERT_RADIUS + 1)
        revisions = next(earlier)[::-1]
        for page in self._revisions(title, span, rvstart=_stamp(span[0]), rvdir="newer", rvlimit="max"):
            revisions += page
            if sum(revision.time >= span[1] for revision in revisions) > REVERT_RADIUS:
                break
        if not (bounds := bounding_revisions(revisions, [span]).get(span)):
            return None
        ids = [revision.id for revision in bounds if revision]
        query = {"revids": "|".join(map(str, ids)), "rvprop": "ids|content", "rvslots": "main"}
        texts = self._query(query, span, lambda reply: {one["revid"]: _text(one) for one in _listed(reply)})
        if not all(texts.get(revision) for revision in ids):
            return None
        return change_between(texts[ids[0]] if bounds[0] else "", texts[ids[-1]])

    def _revisions(self, title: str, span: Span, **query: str | int) -> Iterator[list[Revision]]:
        query |= {"titles": title, "rvprop": "ids|timestamp|sha1|size"}
        more: dict[str, str] = {}
        for _ in range(MOST_PAGES):
            revisions, more = self._query(query | more, span, _page_of_revisions)
            yield revisions
            if not more:
                return
        raise DownloadError(f"{self._action_url} lists over {MOST_PAGES} pages of edits to {title!r} in one burst.")

    def _query(self, query: dict[str, Any], span: Span, parse: Callable[[Any], Parsed]) -> Parsed:
        common = {"action": "query", "prop": "revisions", "format": "json", "formatversion": 2, "maxlag": 5}
        return self._ask(self._action_url, common | query, span[1], parse)

    def _ask(self, url: str, query: dict[str, Any], about: int, parse: Callable[[Any], Parsed]) -> Parsed:
        """Return a parsed reply. It is kept only if it parses, and the time that it is about is well past."""
        path = self._cache / f"{hashlib.sha256(json.dumps([url, query], sort_keys=True).encode()).hexdigest()}.json"
        faults = (ValueError, LookupError, TypeError, AttributeError)
        with suppress(OSError, *faults):
            return parse(json.loads(path.read_bytes()))
        try:
            reply = self._client.persist(url, lambda: self._call(url, query))
            parsed = parse(reply)
        except faults as error:
            raise DownloadError(f"{url} gave a reply that is not the API's: {error!r:.200}.") from error
        if _is_settled(about):
            self._cache.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(json.dumps(reply).encode())
        return parsed

    def _call(self, url: str, query: dict[str, Any]) -> Any:
        time.sleep(max(self._next_call - time.monotonic(), 0))
        self._next_call = time.monotonic() + self._pause
        response = self._client.get_once(url, query or None)
        if response.status_code == 404:
            return None
        reply = response.json()
        if code := reply.get("error", {}).get("code"):  # The Action API sends its errors as HTTP 200.
            if code in _PASSING_ERRORS:
                raise TryAgain(code, retry_after(response))
            raise DownloadError(f"{url} refused the query: {code!r:.200}.")
        return reply


def _listed(reply: Any) -> list[Any]:
    return [revision for page in reply["query"].get("pages", []) for revision in page.get("revisions", [])]


def _page_of_revisions(reply: Any) -> tuple[list[Revision], dict[str, str]]:
    """Hidden and blank revisions are left out, as from a dump."""
    revisions = [
        Revision(one["revid"], _time(one["timestamp"]), one["sha1"], not one.get("parentid"))
        for one in _listed(reply)
        if one.get("sha1") and one["size"]
    ]
    return revisions, dict(reply.get("continue", {}))


def _text(revision: Any) -> str:
    return revision["slots"]["main"].get("content", "")


def _is_settled(moment: int) -> bool:
    return moment + SETTLING_TIME < time.time() * 1e6


def _moment(microseconds: int) -> datetime:
    return datetime.fromtimestamp(max(microseconds, 0) // 1_000_000, UTC)


def _stamp(microseconds: int) -> str:
    return f"{_moment(microseconds):%Y-%m-%dT%H:%M:%SZ}"


def _time(stamp: str) -> int:
    return int(datetime.fromisoformat(stamp).timestamp()) * 1_000_000
