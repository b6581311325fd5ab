"""How to rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from boun_ti.errors import InputError
from boun_ti.files import PathLike
from boun_ti.posts.options import ReadOptions
from boun_ti.topics.themes.codebook import Codebook, as_codebook

METHODS = ("default", "cosine", "paper")
MAX_THREADS = 1024


@dataclass(frozen=True, kw_only=True)
class LinkOptions(ReadOptions):
    """A `codebook` is read once, when the options are made."""

    codebook: PathLike | Codebook | None = None
    background: PathLike | None = None
    threads: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_count("threads", 1 if self.threads is None else self.threads)
        if self.threads and self.threads > MAX_THREADS:
            raise InputError(f"--threads is at most {MAX_THREADS}.")
        if self.codebook is not None:
            object.__setattr__(self, "codebook", self.book)

    @property
    def book(self) -> Codebook:
        return as_codebook(self.codebook)


@dataclass(frozen=True, kw_only=True)
class TopicOptions(LinkOptions):
    """Fields hold what the user gave. The properties give it parsed."""

    top: int = 10
    method: str | None = None
    mu: int = 100
    exclude: str | Sequence[str] | None = ()
    standing: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method_name not in METHODS:
            raise InputError(f"--method is default, cosine or paper, not {self.method!r}.")
        check_count("top", self.top)
        check_count("mu", self.mu)
        if self.standing not in (True, False):
            raise InputError(f"standing is True or False, not {self.standing!r}.")
        _ = self.keywords

    @property
    def method_name(self) -> str:
        return "default" if self.method is None else str(self.method).lower()

    @property
    def keywords(self) -> list[str]:
        """The words and phrases to exclude."""
        try:
            listed = self.exclude if isinstance(self.exclude, str) else ",".join(self.exclude or ())
        except TypeError:
            raise InputError(f"--exclude takes words such as obama,romney, not {self.exclude!r}.") from None
        return [keyword.strip() for keyword in listed.replace(";", ",").split(",") if keyword.strip()]


def check_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"--{name} takes a whole number from 1 up, not {value!r}.")
