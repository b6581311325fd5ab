"""One line of the table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    work: str
    value: float
    meaning: str  # follows the value: "× as fast as SciPy"
    note: str = ""

    def __str__(self) -> str:
        return f"{self.work:<58} {self.value:>6.3g}{self.meaning:<42} {self.note}".rstrip()


def speedup(work: str, ours: float, reference: str, theirs: float) -> Ratio:
    """Compare seconds with those of a peer or of the released version. More is better."""
    return Ratio(work, theirs / ours, f"× as fast as {reference}", f"{ours:.3g} s and {theirs:.3g} s")


def cost(work: str, ours: float, reference: str, theirs: float) -> Ratio:
    """Compare seconds with those of plainer work. Less is better."""
    return Ratio(work, ours / theirs, f"× the time of {reference}", f"{ours:.3g} s and {theirs:.3g} s")
