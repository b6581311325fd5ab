"""How an option is declared and checked. The command's flags and the calls' `help()` are made from the declaration.

Messages and explanations name an option by its flag. `api/wording.py` respells them for Python.
"""

import os
from collections.abc import Hashable, Iterable
from dataclasses import Field, dataclass, field
from numbers import Integral
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from boun_ti.errors import InputError

Value = TypeVar("Value")

MAX_THREADS = 1024
_NOUNS = {str: "a string", bool: "True or False", os.PathLike: "a path", Iterable: "a list of them"}
_REFUSED = object()


class About(NamedTuple):
    """All that is declared of an option, besides its name, type and default."""

    explanation: str
    metavar: str | None = None  # what stands for its value in the command's help
    unset: str | None = None  # what holds if it is left out, where the default does not say
    least: int = 1  # of a whole number
    most: int | None = None
    parsed: bool = False  # its dataclass parses it, and so words a refusal better than its type could


def option(default: Value, explanation: str, metavar: str | None = None, **more: Any) -> Value:
    """Declare a field of an `Options`. `more` are those of `About`."""
    return field(default=default, metadata={"about": About(explanation, metavar, **more)})


def same_as(options: type["Options"], name: str) -> Any:
    """Declare a field as an unrelated dataclass does."""
    declared = options.__dataclass_fields__[name]
    return field(default=declared.default, metadata=declared.metadata)


def about(declared: Field[Any]) -> About:
    return declared.metadata["about"]


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def kinds_of(declared: Field[Any]) -> dict[Any, tuple[Any, ...]]:
    """Return each alternative of a field's type, such as `str` or `Literal`, with its parameters."""
    return _alternatives(declared.type)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checks each field against its declaration. A subclass adds what it parses, and rules between fields."""

    def __post_init__(self) -> None:
        for name, declared in self.__dataclass_fields__.items():
            value = getattr(self, name)
            if value is not declared.default and declared.metadata and not about(declared).parsed:
                kept = _conformed(value, kinds_of(declared), about(declared))
                if kept is _REFUSED:
                    raise InputError(f"{flag_of(name)} takes {_wanted(declared)}, not {value!r:.100}.")
                object.__setattr__(self, name, kept)


@dataclass(frozen=True, kw_only=True)
class ThreadOptions(Options):
    threads: int | None = option(None, "Threads to use. It changes no result.", unset="all cores", most=MAX_THREADS)


def _alternatives(annotation: Any) -> dict[Any, tuple[Any, ...]]:
    members = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    return {get_origin(member) or member: get_args(member) for member in members}


def _conformed(value: Any, kinds: dict[Any, tuple[Any, ...]], limits: About) -> Any:
    """Return a value in its plain form, so that a NumPy integer or a generator is as good as any."""
    if Literal in kinds and isinstance(value, str):
        return next((choice for choice in kinds[Literal] if choice.lower() == value.lower()), _REFUSED)
    if bool in kinds and isinstance(value, Hashable) and value in {True, False}:
        return bool(value)
    if int in kinds and isinstance(value, Integral) and not isinstance(value, bool):
        return int(value) if limits.least <= int(value) <= (limits.most or int(value)) else _REFUSED
    if any(kind in kinds and isinstance(value, kind) for kind in (str, os.PathLike, NoneType)):
        return value
    if Iterable in kinds and isinstance(value, Iterable):
        items = tuple(_conformed(item, _alternatives(*kinds[Iterable]), limits) for item in value)
        return _REFUSED if _REFUSED in items else items
    return _REFUSED


def _wanted(declared: Field[Any]) -> str:
    kinds, limits = kinds_of(declared), about(declared)
    if int in kinds:
        return f"a whole number from {limits.least} " + (f"to {limits.most:,}" if limits.most else "up")
    nouns = [_NOUNS[kind] for kind in kinds if kind in _NOUNS and not (kind is str and os.PathLike in kinds)]
    *firsts, last = kinds.get(Literal, nouns)
    return f"{', '.join(firsts)} or {last}" if firsts else last
