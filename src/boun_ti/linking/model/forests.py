"""Signals, the boosted trees that weigh them, and the file that holds those trees."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti import _core
from boun_ti.caching import cached
from boun_ti.index.reader import StoredIndex
from boun_ti.threads import thread_count
from boun_ti.writing import replacing

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

FITTED = Path(str(files("boun_ti") / "fitted"))
# English has a model of its own. Those for any other language see no count of everyday words, and the last no capital.
ENGLISH, CASED, UNCASED = "english", "cased", "uncased"


class signal(cached[Floats]):
    """Declares a method of a `Signals` class as a signal. It gives a number, or NaN, for each of the class's rows."""

    trend = 0

    def __init__(self, method: Callable[[Any], ArrayLike]) -> None:
        super().__init__(lambda signals: np.ascontiguousarray(method(signals), np.float32))
        self.__doc__ = method.__doc__


class rising(signal):
    """A signal whose rise may never lower a score."""

    trend = 1


class falling(signal):
    trend = -1


class Signals:
    """Signals that are written in Python. Those of the linker and the ranking are kernels, as `_core.Signals`."""

    _trends: ClassVar[Mapping[str, int]]

    def __init_subclass__(cls) -> None:
        cls._trends = {name: member.trend for name, member in vars(cls).items() if isinstance(member, signal)}

    @classmethod
    def trends(cls) -> Mapping[str, int]:
        return cls._trends


Source = tuple[Signals | _core.Signals, Integers | None]


class SignalTable:
    """Rows that draw on several kinds of signals, each through its own places, or else row for row."""

    def __init__(self, rows: int, *sources: Source) -> None:
        self.rows, self.sources = rows, sources

    def trends(self) -> dict[str, int]:
        return {name: trend for signals, _ in self.sources for name, trend in signals.trends().items()}

    def values(self, name: str, rows: Integers | None = None) -> Floats:
        values: Floats = self.gather([name], np.arange(self.rows) if rows is None else rows)[0]
        return values

    def gather(self, names: Sequence[str], rows: Integers) -> Floats:
        """Return a row of values for each name. Those of a row of -1 are NaN."""
        return _core.gather_signals(self, names, rows)


class Questions(NamedTuple):
    """The distinct questions of a forest's branches."""

    signals: NDArray[np.uint8]
    thresholds: Floats
    unknown_is_above: NDArray[np.uint8]
    of_branches: NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees as `cpp/linking/forest.hpp` lays them out. Each branch asks about one of `signals`."""

    signals: NDArray[np.str_]
    asked: NDArray[np.uint8]
    thresholds: Floats
    unknown_is_above: NDArray[np.uint8]
    leaves: Floats

    def scores(self, table: SignalTable, threads: int | None) -> Floats:
        return self._weigh(table, False, threads)

    def chances(self, table: SignalTable, threads: int | None) -> Floats:
        return self._weigh(table, True, threads)

    def _weigh(self, table: SignalTable, as_chances: bool, threads: int | None) -> Floats:
        if not table.rows:
            return np.empty(0, np.float32)
        return _core.score_rows(self._questions, self.leaves, table, self._names, as_chances, thread_count(threads))

    @cached
    def _names(self) -> list[str]:
        return [sys.intern(name) for name in self.signals.tolist()]

    @cached
    def _questions(self) -> Questions:
        asked, thresholds, unknown = self.asked.ravel(), self.thresholds.ravel(), self.unknown_is_above.ravel()
        keys = asked.astype(np.int64) << 33 | unknown.astype(np.int64) << 32 | thresholds.view(np.uint32)
        _, firsts, of_branches = np.unique(keys, return_index=True, return_inverse=True)
        return Questions(asked[firsts], thresholds[firsts], unknown[firsts], of_branches.astype(np.uint32))


Model = Mapping[str, Forest]


def model_name(index: StoredIndex) -> str:
    return ENGLISH if index.language.code == "en" else CASED if index.names.has_telling_capitals else UNCASED


@cache
def fitted_model(name: str = ENGLISH) -> Model:
    return load_model(FITTED / f"{name}.npz")


def load_model(path: Path) -> Model:
    with np.load(path) as stored:
        names = dict.fromkeys(key.partition(".")[0] for key in stored)
        return {name: Forest(*(stored[key] for key, _ in _keys(name))) for name in names}


def save_model(model: Model, path: Path) -> None:
    arrays = {key: getattr(forest, field) for name, forest in model.items() for key, field in _keys(name)}
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def _keys(forest: str) -> Iterator[tuple[str, str]]:
    return ((f"{forest}.{field.name}", field.name) for field in fields(Forest))
