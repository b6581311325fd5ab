"""Where one table has each part of a post: as its maker declares, as the user says, or as its content shows."""

import re
from collections.abc import Collection, Sequence

from boun_ti.errors import InputError
from boun_ti.posts.account import Reading
from boun_ti.posts.context import ReadContext, listed
from boun_ti.posts.platforms.content import text_columns
from boun_ti.posts.platforms.makers import ANY_TABLE, MAKERS, PAGE, makers_of, paths_in
from boun_ti.posts.platforms.names import TEXT_NAMES, given_field, named, plain, suggests_text
from boun_ti.posts.table import Field, Table
from boun_ti.posts.times.columns import time_fields, with_meridiem, zone_column

_ANY_TEXT = {*map(plain, [*paths_in(text for maker in MAKERS for text in maker.text), *TEXT_NAMES])}
_COUNT = re.compile(r"([2-9]|\d{2,7})(\.0)?")


def likely_texts(names: Sequence[str], context: ReadContext) -> list[str]:
    """Return the columns whose names say that they are the text."""
    if given := context.options.text_column:
        return list(given_field(names, given))
    if not (context.headings or any(plain(name) in _ANY_TEXT or suggests_text(name) for name in names)):
        return []
    wanted = context.headings or [*paths_in(text for maker in makers_of(names) for text in maker.text), *TEXT_NAMES]
    return named(names, wanted) or [name for name in names if suggests_text(name) and not context.headings]


class Layout:
    """Where a part has several fields, a record's value is the first that it fills."""

    def __init__(self, table: Table, context: ReadContext) -> None:
        self.table, self._context = table, context
        self.makers = [maker for maker in makers_of(table.names) if table.fixed or not maker.is_table]
        self._spellings: dict[str, list[str]] = {}
        for name in table.names:
            self._spellings.setdefault(plain(name), []).append(name)
        self.texts, self.times = self._texts(), self._times()
        self.zones = zone_column(table, self.times[-1][0], context) if self.times else None
        by = context.options.group_column
        self.groups = self.declared("author") if by == "author" and by not in self._spellings else self._given(by)
        sample = [cell for field in self.texts for name in field if name in table.names for cell in table.cells(name)]
        others = [maker for maker in MAKERS if maker.looks and maker.mend not in [one.mend for one in self.makers]]
        self.makers += [maker for maker in others if any(map(re.compile(maker.looks).search, sample))]
        # A column called "retweet" may count the post's reposts.
        flags = [name for name in self.spelled("retweet") if not any(map(_COUNT.fullmatch, table.cells(name)))]
        self.reposts = [*flags, *self.choices("repost")] if context.options.reposts == "drop" else []

    def choices(self, part: str) -> list[str]:
        """What several profiles list, such as `text`, is the last resort of each."""
        listed = [choice for maker in (*self.makers, ANY_TABLE) for choice in getattr(maker, part)]
        return list(dict.fromkeys(reversed(listed)))[::-1]

    def spelled(self, *choices: str) -> list[str]:
        """Return the columns for a profile's paths. In JSON, a field that the sample lacks may yet appear."""
        names = []
        for path in paths_in(choices):
            found = [] if path.endswith("?") or path.startswith(PAGE) else self._spellings.get(plain(path), [])
            if path.startswith("*"):
                found = [name for name in self.table.names if plain(name).endswith(path[1:])]
            names += found or [path.lstrip("*")] * (not self.table.fixed)
        return names

    def declared(self, part: str) -> list[Field]:
        fields: list[Field] = []
        for choice in self.choices(part):
            names = self.spelled(choice)
            fields += [tuple(names)] if len(paths_in([choice])) > 1 else [(name,) for name in names]
        return list(filter(None, fields))

    def columns(self) -> list[str]:
        """Return all that must be read, the text first."""
        parts = ["id", "language", "private", *["author"] * any(maker.recurs for maker in self.makers)]
        skips = [one for maker in (*self.makers, ANY_TABLE) for some in maker.skips.values() for one in some]
        names = [name for field in (*self.texts, *self.times, *self.groups) for name in field]
        names += self.spelled(*(choice for part in parts for choice in self.choices(part)), *self.reposts, *skips)
        return list(dict.fromkeys(filter(None, [*names, self.zones])))

    def reading(self, present: Collection[str]) -> Reading:
        parts: dict[str, list[Field]] = {"text": self.texts, "time": self.times, "zone": [(self.zones or "\0",)]}
        parts |= {part: self.declared(part) for part in ("id", "author", "language", "repost", "private")}
        shown = {}
        for part, fields in parts.items():
            if found := list(filter(None, ("+".join(filter(present.__contains__, field)) for field in fields))):
                shown[part] = " or ".join(repr(field[:80]) for field in dict.fromkeys(found))
        makers = ", ".join(maker.name for maker in self.makers)
        return Reading(makers or None, [name for name in self.table.names if name.strip()], shown)

    def check(self, present: Collection[str]) -> None:
        """Refuse a table that lacks a column which the options need."""
        context, options = self._context, self._context.options
        names = [name for name in self.table.names if name.strip()]
        for option, given, fields, is_needed in (
            ("--text-column", options.text_column, self.texts, True),
            ("--time-column", options.time_column, self.times, options.needs_times or options.time_column),
            ("--by", options.group_column, self.groups, options.group_column and not context.live),
        ):
            inner = [name for name in names if name.startswith(f"{given}.") and given not in names]
            if inner and given != "author" and fields == [(given,)]:
                raise context.error(f"has an object in {given!r}. Give {option} one of its fields: {listed(inner)}.")
            if is_needed and not any((all if given else any)(name in present for name in one) for one in fields):
                lack = f"column {given!r}" if given else f"{option[2:6]} column"
                advice = "" if given else f" Name one with {option}."
                raise context.error(f"has no {lack}. It has: {listed(names)}.{advice}")

    def _given(self, given: str | None) -> list[Field]:
        unseen = () if self.table.fixed or not given else tuple(map(str.strip, given.split("+")))
        return [field] if given and (field := given_field(self.table.names, given) or unseen) else []

    def _texts(self) -> list[Field]:
        table, declared, given = self.table, self.declared("text"), self._context.options.text_column
        taken = [name for field in declared for name in field if name in table.names]
        if given:
            # The name of a post's own text, which may be cut short, stands for the whole of it.
            stands_for_all = plain(given) in ("text", "fulltext", "content") and named(taken, [given])
            return declared if stands_for_all else self._given(given)
        if taken:
            return declared + [(name,) for name in named(table.names, TEXT_NAMES) if not (table.fixed or name in taken)]
        try:
            # In JSON, the text has been brought to the top, unless its key has a dot in it.
            top = [name for name in table.names if table.fixed or "." not in name]
            judged = text_columns(top, table.cells, self._context) or text_columns(
                table.names, table.cells, self._context
            )
            return declared + [(name,) for name in judged]
        except InputError:
            if declared:  # A stream of a known maker may start with records that are not posts.
                return declared
            raise

    def _times(self) -> list[Field]:
        fields = self._given(given) if (given := self._context.options.time_column) else self.declared("time")
        if not given and not any(field[0] in self.table.names for field in fields):
            fields += time_fields(self.table, self._context)
        return [with_meridiem(field, self.table) for field in fields] if self.table.fixed or not self.makers else fields
