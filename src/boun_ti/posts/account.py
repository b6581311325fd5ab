"""What became of every record of the input."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# The makers' profiles name more reasons.
NO_TEXT = "no text"
NO_TIME_GIVEN = "no time"
UNREADABLE_TIME = "unreadable time"
MALFORMED = "malformed"
PRIVATE = "private"
REPEATED = "repeated"
REPOST = "repost"
OUTSIDE_PERIOD = "outside the period"
NO_MATCH = "no match"
OTHER_LANGUAGE = "other language"
LATE = "late"

_WIKI_OF = {"nb": "no", "fil": "tl", "yue": "zh_yue"}
_NOTES_OF_A_KIND, _READINGS_SHOWN = 3, 20
# What two notes of one kind differ in: the file, the values and the numbers.
_PARTICULARS = re.compile(r"^.*? (?=(?:has|is|was|lacks) )|'.*?'|\".*?\"|\d")


class Reading(NamedTuple):
    """How an input was read: who made it, all its columns, and those that gave each part of a post."""

    maker: str | None
    columns: list[str]
    parts: dict[str, str]

    def __str__(self) -> str:
        time = f" and the time from {self.parts['time']}" if "time" in self.parts else ""
        time += f", in the zones of {self.parts['zone']}" if "zone" in self.parts else ""
        return f"{f'{self.maker}: the' if self.maker else 'The'} text is from {self.parts['text']}{time}."


@dataclass
class Account:
    """`read` is always `used` plus all of `skipped`. `languages` counts what the used posts declare."""

    read: int = 0
    used: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    readings: dict[str, Reading] = field(default_factory=dict, repr=False)  # by the line that states each

    def add(self, other: Account) -> None:
        self.read += other.read
        self.used += other.used
        self.skipped.update(other.skipped)
        self.languages.update(other.languages)
        self.readings.update(other.readings)
        for note in other.notes:
            self.note(note)

    def note(self, note: str) -> None:
        """Record a choice that the reader made, once."""
        if note not in self.notes:
            self.notes.append(note)

    def lines(self, index_language: str | None = None) -> list[str]:
        summary = f"Read {self.read:,} record{'s' * (self.read != 1)}, used {self.used:,}"
        if self.skipped:
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in _commonest(self.skipped))
            summary += f", skipped {self.skipped.total():,} ({reasons})"
        lines = [summary + "." + " --private includes private posts." * (PRIVATE in self.skipped)]
        lines += list(self.readings)[:_READINGS_SHOWN]
        # However many notes there are of one kind, they hide none of another.
        kinds: dict[str, list[str]] = {}
        for note in self.notes:
            kinds.setdefault(_PARTICULARS.sub("", note), []).append(note)
        for notes in kinds.values():
            lines += notes[:_NOTES_OF_A_KIND]
            if more := len(notes[_NOTES_OF_A_KIND:]):
                lines.append(f"{more:,} more like that {'are' if more > 1 else 'is'} in the result's account.")
        foreign = [(code, count) for code, count in _commonest(self.languages) if code != index_language]
        if index_language and foreign:
            total, commonest = sum(count for _, count in foreign), foreign[0][0]
            shown = ", ".join(f"{code}: {count:,}" for code, count in foreign[:3]) + ", ..." * (len(foreign) > 3)
            lines.append(
                f"Posts that declare another language than the index's: {total:,} ({shown}). They are kept: "
                f"--language={index_language} drops them, and an index of "
                f"--wiki={_WIKI_OF.get(commonest, commonest)}wiki suits those in {commonest}."
            )
        return lines

    def as_dict(self) -> dict[str, Any]:
        return {
            "read": self.read,
            "used": self.used,
            "skipped": dict(_commonest(self.skipped)),
            "languages": dict(_commonest(self.languages)),
            "read_from": list(self.readings),
            "notes": list(self.notes),
        }


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    """Ties go by name, so the order of the input cannot show."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
