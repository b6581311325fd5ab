"""The options of plots and pages."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.options import Options, option, same_as
from boun_ti.stories.options import StoryOptions

if TYPE_CHECKING:
    from boun_ti.measurement.corrected import Corrected

MAX_TITLES = 100

PlotValue = Literal["share", "cosine"]


@dataclass(frozen=True, kw_only=True)
class PlotOptions(Options):
    value: PlotValue = option("share", "What the plot shows.")
    topics: int = option(20, "How many titles a heatmap picks when it is given none.", most=MAX_TITLES)
    title: str | None = option(None, "The plot's heading.", "TEXT")
    corrected: "Corrected | None" = None  # for curves and bars of chosen titles

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.corrected and self.value != "share":
            raise InputError("--labels correct a share, not a cosine.")


@dataclass(frozen=True, kw_only=True)
class PageOptions(Options):
    title: str | None = option(None, "The page's heading.", "TEXT")
    texts: bool = option(True, "Show example posts, or leave out posts and names, for sharing.")
    # Any of them may be an account's.
    names: bool = option(False, "Where posts are left out, keep the names of groups and files, and search words.")
    stories: bool = option(True, "Open the page with the stories.")
    embeddings: PathLike | None = same_as(StoryOptions, "embeddings")
