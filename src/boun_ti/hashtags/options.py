"""Which hashtags to explain, by which method, and from which signals."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.options import option
from boun_ti.posts.options import Duration
from boun_ti.topics.options import CodebookOptions

HashtagMethod = Literal["default", "slides", "M", "C", "T", "cosine"]
Rule = Literal["adaptive", "slides"]
Paths = PathLike | Iterable[PathLike] | None


@dataclass(frozen=True, kw_only=True)
class HashtagOptions(CodebookOptions):
    window: Duration | None = option(
        None, "Count in bins such as 5m or 1d.", "LENGTH", unset="suits the posts' span", parsed=True
    )
    tag: str | Iterable[str] | None = option((), "Only these hashtags, burst or not.", "HASHTAG")
    rule: Rule = option("adaptive", "What a peak is. The slides' thresholds suit months of a large stream.")
    min_posts: int = option(15, "The fewest posts that make a burst.")
    limit: int | None = option(None, "Only this many bursts, the largest.")
    top: int = option(10, "The most titles for each burst.")
    method: HashtagMethod | None = option(
        None, "slides learns weights by influence; M, C and T are mentions, context or page views alone."
    )
    pageviews: Paths = option((), "Page-view dumps: files or folders.", "PATH")
    edits: Paths = option((), "History dumps: files or folders.", "PATH")
    online: bool = option(False, "Ask Wikimedia for the leading candidates' page views and edits.")
    mirror: str | None = option(None, "A server for --online to ask instead.", "URL")
    cache: PathLike | None = option(None, "Where --online keeps replies.", "DIR", unset="your cache folder")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("by", "step"):
            if getattr(self, name) is not None:
                raise InputError(f"--{name} does not apply to hashtags.")
        if self.method_name == "t" and not (self.pageviews or self.online):
            raise InputError("--method=T ranks by page views. Give --pageviews or --online.")
        if (self.mirror or self.cache) and not self.online:
            raise InputError("--mirror and --cache need --online.")
        if self.tag and not self.tags:
            raise InputError(f"--tag takes a hashtag such as sandy, not {self.tag!r}.")

    @property
    def needs_times(self) -> bool:
        """Only a named hashtag with no signals over time can do without."""
        return super().needs_times or not self.tags or bool(self.pageviews or self.edits or self.online)

    @property
    def method_name(self) -> str:
        return (self.method or "default").lower()

    @property
    def tags(self) -> list[str]:
        """The hashtags asked for, as typed but without the #."""
        given = [self.tag] if isinstance(self.tag, str) else self.tag or ()
        # Weibo's #topic# may hold spaces.
        return [word for tag in given for word in re.findall(r"(?<=^#)[^#]*[^#\s,](?=#$)|[^#\s,]+", tag)]

    @property
    def pageview_paths(self) -> list[PathLike]:
        return _paths(self.pageviews)

    @property
    def edit_paths(self) -> list[PathLike]:
        return _paths(self.edits)


def _paths(given: Paths) -> list[PathLike]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())
