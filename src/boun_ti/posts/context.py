"""The input that is being read, as each stage of the reader sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from boun_ti.errors import InputError
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions


@dataclass(frozen=True)
class ReadContext:
    """A live input has no end to wait for, so what has arrived must settle every question.

    A joined input is several small files, and one must not settle a question for another: `parts` gives the context of
    each, with its number of records.
    `headings` mark the header of a table that holds something other than posts.
    """

    name: str
    options: ReadOptions
    account: Account
    live: bool = False
    parts: Callable[[], list[tuple["ReadContext", int]]] | None = None
    headings: tuple[str, ...] = ()

    def error(self, fault: str) -> InputError:
        return InputError(f"{self.name} {fault}")

    def note(self, remark: str) -> None:
        self.account.note(f"{self.name} {remark}")

    def doubt_times(self, fault: str) -> None:
        """An ambiguous time stops only the work that needs times. Other work goes on without it."""
        if self.options.needs_times:
            raise self.error(fault)
        self.note(fault)


def shown(value: object) -> str:
    """Quote a user's value for a message, short and on one line."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Sequence[str]) -> str:
    some = ", ".join(name[:60] if name.isprintable() else repr(name[:60]) for name in names[:25])
    return some + ", ..." * (len(names) > 25) or "nothing"
