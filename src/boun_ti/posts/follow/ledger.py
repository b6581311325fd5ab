"""Which records have been read before, whatever file they now lie in.

Names and inodes cannot tell: collectors rename, copy, pack, empty and rewrite their files. So each record has a hash
of itself, and a chain: a hash of all that its source held up to there. A known chain marks a copy.
"""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
import xxhash
from numpy.typing import NDArray

from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.follow.open_windows import withdraw
from boun_ti.posts.follow.state import StreamState

RECORDS_REMEMBERED = 2_000_000
_CUT_POSTS_REMEMBERED = 100
_ALIKE_BY_CHANCE = 1_000  # the most records with which two files may start and yet be no copies

Hashes = NDArray[np.int64]


class Reading:
    """One pass over a file or a pipe, from its start."""

    def __init__(self, state: StreamState, source: str) -> None:
        self._state, self._database, self._source = state, state.database, os.fsencode(source)
        self._head = self._position = self._chain = 0
        self._has_post = False
        self._copied: list[Hashes] = []
        self._opening: list[pl.DataFrame] = []
        # Known from the first new record on: what the source held before that this reading does not start with.
        self._former: Hashes | None = None
        self._former_newest, self._overlaps = NO_TIME, False

    def new_records(self, records: pl.DataFrame, may_be_cut: bool = False) -> pl.DataFrame:
        """Return those of the next records that no reading has given, and enter them.

        The last `may_be_cut` if it had no line end. If it turns up longer, that takes its place.
        """
        if records.is_empty():
            return records
        start, hashes = self._position, _hashes(records)
        times, is_post = records["time"].fill_null(NO_TIME).to_numpy(), records["skip"].is_null().to_numpy()
        positions = np.arange(start, start + len(records))
        chains = np.cumsum(np.append(self._chain, hashes * (2 * positions + 1)))
        places, chains = np.where(positions > 0, chains[:-1], times), chains[1:]
        self._head = self._head if start else int(chains[0])
        self._position, self._chain = start + len(records), int(chains[-1])

        is_known = np.isin(chains, self._chains_between(start, self._position))
        if not self._has_post and is_post.any():
            # Notices look alike, so those that open a file show no copy unless its first post does.
            self._has_post = True
            is_known &= is_known[is_post.argmax()] or start > 0
        if self._former is None:
            self._copied.append(chains[is_known])
            is_known |= np.logical_and.accumulate(is_known | self._may_be_forgotten(positions, times))
            self._opening += [records.filter(is_known)] * (start <= _ALIKE_BY_CHANCE)
        if is_known.all():
            return records.clear()
        first, opening, self._opening = int(is_known.argmin()), self._opening, []
        former = self._former = self._recall_former() if self._former is None else self._former
        has_grown = self._withdraw_cut(records, np.flatnonzero(~is_known), places)
        is_own = opening and not (has_grown or len(former)) and self._is_fork(start + first, int(places[first]))
        self._enter(start + first, chains[first:], hashes[first:], int(times[first:].max()))
        if may_be_cut:
            earlier = self._state.get("cut", [])[-_CUT_POSTS_REMEMBERED:]
            self._state.put("cut", [*earlier, (int(places[-1]), int(times[-1]), records["text"][-1] or "")])
        new = records.filter(~(is_known | (self._held_before(former, records, hashes, times) & is_post)))
        # An id shows that a post is the same, whatever follows it.
        return pl.concat([pl.concat(opening).filter(pl.col("id").is_null()), new]) if is_own else new

    def _withdraw_cut(self, records: pl.DataFrame, rows: NDArray[np.intp], places: Hashes) -> bool:
        """Take back each post that one of the rows completes, and tell whether there was any."""
        cut, completed = {place: post for place, *post in self._state.get("cut", [])}, False
        for row in rows[np.isin(places[rows], np.array(list(cut), np.int64))].tolist():
            time, text = cut[places[row]]
            if (records["text"][row] or "").startswith(text):
                withdraw(self._state, time, text)
                self._state.put("cut", [post for post in self._state.get("cut") if post[0] != places[row]])
                completed = True
        return completed

    def _is_fork(self, position: int, chain: int) -> bool:
        """Tell whether another file went on differently from here. A copy would not."""
        runs = self._database.execute(
            """SELECT substr(chains, 8 * (:at - start) + 1, 8), substr(hashes, 8 * (:at - start) + 1, 8) FROM runs
            WHERE head = :head AND end > :at AND start <= :at""",
            {"head": self._head, "at": position},
        )
        chains, hashes = map(_joined, zip((b"", b""), *runs, strict=True))
        return 0 < position <= _ALIKE_BY_CHANCE and chain in chains - hashes * (2 * position + 1)

    def _chains_between(self, start: int, end: int) -> Hashes:
        runs = self._database.execute(
            "SELECT chains FROM runs WHERE head = ? AND end > ? AND start < ?", (self._head, start, end)
        )
        return _joined(chains for (chains,) in runs)

    def _may_be_forgotten(self, positions: NDArray[np.int64], times: NDArray[np.int64]) -> NDArray[np.bool_]:
        row = self._database.execute("SELECT end, newest FROM forgotten WHERE head = ?", (self._head,)).fetchone()
        end, newest = row or (0, NO_TIME)
        return (positions < end) & (times <= newest)

    def _held_before(
        self, former: Hashes, records: pl.DataFrame, hashes: Hashes, times: NDArray[np.int64]
    ) -> NDArray[np.bool_]:
        """Find posts that a rewritten file has kept in other places, or that a restarted collector sends again."""
        if not len(former):
            return np.zeros(len(hashes), np.bool_)
        is_former = former.take(np.searchsorted(former, hashes), mode="clip") == hashes
        # With no id, the same text in the last instant may be another post. An earlier one shows an overlap.
        self._overlaps = self._overlaps or bool((is_former & (times < self._former_newest)).any())
        return is_former & (self._overlaps | (records["id"].fill_null("") != "").to_numpy())

    def _enter(self, start: int, chains: Hashes, hashes: Hashes, newest: int) -> None:
        total = self._database.execute("SELECT max(total) FROM runs").fetchone()[0] or 0
        run = total + len(chains), self._source, self._head, start, start + len(chains), newest
        self._database.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*run, chains.data, hashes.data))

    def _recall_former(self) -> Hashes:
        runs = self._database.execute("SELECT chains, hashes, newest FROM runs WHERE source = ?", (self._source,))
        chains, hashes, newest = zip((b"", b"", NO_TIME), *runs, strict=True)
        is_copied = np.isin(_joined(chains), _joined(self._copied))
        self._former_newest, self._copied = max(newest), []
        return np.sort(_joined(hashes)[~is_copied])


def forget_old_records(state: StreamState, closed: int) -> None:
    """Bound the ledger. Only records from before `closed` go, so one that is mistaken later can only be late."""
    old = "FROM runs WHERE total < (SELECT max(total) FROM runs) - ? AND newest < ?"
    state.database.execute(
        f"""INSERT INTO forgotten SELECT head, end, newest {old}
        ON CONFLICT (head) DO UPDATE SET end = max(end, excluded.end), newest = max(newest, excluded.newest)""",
        (RECORDS_REMEMBERED, closed),
    )
    state.database.execute(f"DELETE {old}", (RECORDS_REMEMBERED, closed))


def _hashes(records: pl.DataFrame) -> Hashes:
    """polars' own hashes change between its releases."""
    parts = pl.col("time", "id", "group", "skip", "text").cast(pl.String).fill_null("")
    lines = records.select(pl.concat_str(parts, separator="\x1f").cast(pl.Binary)).to_series().to_list()
    return np.fromiter(map(xxhash.xxh3_64_intdigest, lines), np.uint64, len(lines)).view(np.int64)


def _joined(pieces: Iterable[Any]) -> Hashes:
    return np.frombuffer(b"".join(pieces), np.int64)
