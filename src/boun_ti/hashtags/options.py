"""Which hashtags to explain, by which method, and from which signals."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.posts.options import ReadOptions
from boun_ti.topics.themes.codebook import Codebook, as_codebook

METHODS = ("default", "slides", "m", "c", "t", "cosine")
RULES = ("adaptive", "slides")


@dataclass(frozen=True, kw_only=True)
class HashtagOptions(ReadOptions):
    """`window` is the length of the bins that hashtags are counted in. Left out, it suits the posts' span."""

    tag: str | Sequence[str] = ()
    rule: str = "adaptive"
    min_posts: int = 15
    limit: int | None = None
    top: int = 10
    method: str | None = None
    pageviews: PathLike | Sequence[PathLike] = ()
    edits: PathLike | Sequence[PathLike] = ()
    online: bool = False
    mirror: str | None = None
    cache: PathLike | None = None
    codebook: PathLike | Codebook | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "codebook", as_codebook(self.codebook))
        if self.rule not in RULES:
            raise InputError(f"--rule is adaptive or slides, not {self.rule!r}.")
        if self.method_name not in METHODS:
            raise InputError(f"--method is default, slides, M, C, T or cosine, not {self.method!r}.")
        for name in ("min_posts", "limit", "top", "threads"):
            value = getattr(self, name)
            if not (type(value) is int and value > 0) and not (value is None and name in ("limit", "threads")):
                raise InputError(f"--{name.replace('_', '-')} takes a whole number above 0, not {value!r}.")
        for name in ("by", "step"):
            if getattr(self, name) is not None:
                raise InputError(f"--{name} applies to topics, not to hashtags.")
        if self.method_name == "t" and not (self.pageviews or self.online):
            raise InputError("--method T ranks by page views. Give --pageviews or --online.")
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
        return "default" if self.method is None else str(self.method).lower()

    @property
    def tags(self) -> list[str]:
        """The hashtags asked for, as typed but without the #."""
        given = [self.tag] if isinstance(self.tag, str) else self.tag or ()
        return " ".join(map(str, given)).replace(",", " ").replace("#", " ").split()

    @property
    def pageview_paths(self) -> list[PathLike]:
        return _paths(self.pageviews)

    @property
    def edit_paths(self) -> list[PathLike]:
        return _paths(self.edits)


def _paths(given: PathLike | Sequence[PathLike] | None) -> list[PathLike]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())
