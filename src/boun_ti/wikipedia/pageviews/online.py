"""Daily page views from Wikimedia's REST API."""

from dataclasses import replace
from urllib.parse import quote

import numpy as np

from boun_ti.wikipedia.apis import Wikimedia, is_settled, time_of
from boun_ti.wikipedia.history.revisions import Span
from boun_ti.wikipedia.pageviews.files import recordings_of_reply
from boun_ti.wikipedia.pageviews.recordings import DAY, Recording

FIRST_VIEWS = 16_617 * DAY  # 1 July 2015


def fetch_views(wikimedia: Wikimedia, title: str, span: Span) -> Recording | None:
    """Return a title's daily views, or None where they are unknown. A 404 does not tell zero from not loaded."""
    start, end = max(span[0] // DAY * DAY, FIRST_VIEWS), span[1]
    if start >= end:
        return None
    days = "/".join(f"{time_of(moment):%Y%m%d}00" for moment in (start, end - 1))
    url = f"{wikimedia.views_url}/all-access/user/{quote(title.replace(' ', '_'), safe='')}/daily/{days}"
    recording = wikimedia.ask(
        url, {}, end, lambda reply: reply and recordings_of_reply(reply, wikimedia.site).get(title)
    )
    if recording and is_settled(end):  # then the days left out at either end are zeros too
        return replace(recording, starts=np.arange(start, end, DAY))
    return recording
