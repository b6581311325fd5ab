"""Calls to Wikimedia's APIs, one at a time, with a cache on disk."""

import hashlib
import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from boun_ti.errors import DownloadError, InputError
from boun_ti.wikipedia.client import CONTACT_VARIABLE, Client, TryAgain, contact, retry_after
from boun_ti.wikipedia.site import Site
from boun_ti.writing import replacing

Parsed = TypeVar("Parsed")

SETTLING_SECONDS = 3 * 86_400  # until then views may not be loaded, nor edits reverted, so replies are not kept
SECONDS_A_CALL = 60 / 200
_PASSING_ERRORS = {"maxlag", "ratelimited", "readonly"}


def check_may_ask(site: Site) -> None:
    """Refuse, before any work, what Wikimedia should not be asked or is likely to turn away."""
    if not site.is_wikimedia:
        raise InputError("--online would send titles to Wikimedia, but this is not an index of its wikis.")
    if not re.search(r"\S@\S+\.\S|https?://\S", contact()):
        raise InputError(
            f"--online needs your email address or web page in {CONTACT_VARIABLE}: "
            "Wikimedia's APIs turn away clients that give none."
        )


class Wikimedia:
    """`mirror` is the address of a server that stands in for both APIs. `pause` is the least time between calls."""

    def __init__(self, client: Client, site: Site, cache: Path, pause: float, mirror: str | None = None) -> None:
        self._client, self.site, self._cache, self._pause = client, site, cache, pause
        project, mirror = site.project, mirror and mirror.rstrip("/")
        self.views_url = f"{mirror or 'https://wikimedia.org'}/api/rest_v1/metrics/pageviews/per-article/{project}"
        self.action_url = f"{mirror or f'https://{project}.org'}/w/api.php"
        self._next_call = 0.0

    def ask(self, url: str, query: dict[str, Any], about: int, parse: Callable[[Any], Parsed]) -> Parsed:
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
        if is_settled(about):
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


def is_settled(moment: int) -> bool:
    return moment / 1e6 + SETTLING_SECONDS < time.time()


def time_of(microseconds: int) -> datetime:
    return datetime.fromtimestamp(max(microseconds, 0) // 1_000_000, UTC)
