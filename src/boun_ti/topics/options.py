"""How to rank."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from boun_ti.files import PathLike
from boun_ti.options import ThreadOptions, option
from boun_ti.posts.options import ReadOptions

if TYPE_CHECKING:
    from boun_ti.topics.themes.codebook import Codebook

Method = Literal["default", "cosine", "paper"]
METHODS = get_args(Method)


@dataclass(frozen=True, kw_only=True)
class CodebookOptions(ThreadOptions, ReadOptions):
    """A `codebook` is read once, when the options are made."""

    codebook: "PathLike | Codebook | None" = option(None, "Your themes and corrections, as TOML.", "FILE", parsed=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.codebook is not None:
            object.__setattr__(self, "codebook", self.book)

    @property
    def book(self) -> "Codebook":
        from boun_ti.topics.themes.codebook import as_codebook

        return as_codebook(self.codebook)


@dataclass(frozen=True, kw_only=True)
class LinkOptions(CodebookOptions):
    background: PathLike | None = option(None, "Weigh words by a file of `boun-ti background`.", "FILE")
    scheduler: str | None = option(None, "Read the files on the Dask cluster that has this scheduler.", "ADDRESS")


@dataclass(frozen=True, kw_only=True)
class TopicOptions(LinkOptions):
    """Fields hold what the user gave. The properties give it parsed."""

    top: int = option(10, "The most titles for each window.")
    method: Method | None = option(
        None, "default counts links; cosine is the paper's, exact; paper adds WordNet and the prefilter."
    )
    mu: int = option(100, "Terms in the prefilter of the method `paper`.")
    exclude: str | Iterable[str] | None = option((), "Leave out titles with these words: obama,romney.", "WORDS")
    standing: bool = option(True, "List subjects that fill every window after the new ones.")

    @property
    def method_name(self) -> str:
        return self.method or "default"

    @property
    def keywords(self) -> list[str]:
        """The words and phrases to exclude."""
        listed = self.exclude if isinstance(self.exclude, str) else ",".join(self.exclude or ())
        return [keyword.strip() for keyword in re.split("[,;，；、،]", listed) if keyword.strip()]
