"""What makes a call public: its keywords in `help()`, a hint for a misspelt one, and errors in Python's words."""

import functools
import inspect
import re
from collections.abc import Callable, Collection, Generator, Mapping
from dataclasses import Field, replace
from types import GeneratorType
from typing import Any, TypeVar, cast

from boun_ti.api import keywords
from boun_ti.api.arguments import ARGUMENTS
from boun_ti.api.wording import reword, with_keywords
from boun_ti.errors import BounTiError, InputError
from boun_ti.options import Options, about
from boun_ti.posts.account import Account
from boun_ti.posts.options import READING

Call = TypeVar("Call", bound=Callable[..., Any])

_FORWARDED = re.compile(r"Unpack\[(\w+)\]")


class KeywordError(InputError, TypeError):
    """Also a TypeError, as Python's own would be."""


def takes(options: type[Options]) -> Callable[[Call], Call]:
    """Name the dataclass that declares a call's options."""

    def mark(call: Call) -> Call:
        vars(call)["options"] = options
        return call

    return mark


def public(call: Call) -> Call:
    """Dress a function, or a class's public methods."""
    if inspect.isclass(call):
        for name, method in list(vars(call).items()):
            if inspect.isfunction(method) and not name.startswith("_"):
                setattr(call, name, public(method))
        return call

    declared = getattr(call, "options", Options).__dataclass_fields__
    signature = _spelt_out(inspect.signature(call), declared)
    shown = [name for name in signature.parameters if name != "self"]
    # Options that do not apply go on to the dataclass, so that one dict of them can serve several calls.
    accepted = {*shown, *(declared if call.__code__.co_flags & inspect.CO_VARKEYWORDS else ())}

    @functools.wraps(call)
    def dressed(*arguments: Any, **given: Any) -> Any:
        __tracebackhide__ = True  # from a notebook's tracebacks
        if not given.keys() <= accepted:
            raise _unknown(call.__qualname__, min(given.keys() - accepted), shown)
        try:
            result = call(*arguments, **given)
        except BounTiError as error:
            reword(error)
            raise error.with_traceback(None) from error.__cause__  # The fault is in what was given, not in our frames.
        return _reworded(result) if isinstance(result, GeneratorType) else result

    explained = {name: text for name in shown if (text := _explanation(signature.parameters[name], declared.get(name)))}
    vars(dressed).update(__signature__=signature, explanations=explained)  # The manual's reference reads both.
    entries = "".join(_entry(signature.parameters[name], text) for name, text in explained.items())
    dressed.__doc__ = (inspect.getdoc(call) or "") + ("\n\nArguments:" + entries if entries else "")
    return cast(Call, dressed)


def public_account(account: Account) -> Account:
    return replace(account, notes=list(map(with_keywords, account.notes)))


def _reworded(results: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    try:
        yield from results
    except BounTiError as error:
        reword(error)
        raise


def _unknown(call: str, keyword: str, known: Collection[str]) -> KeywordError:
    from difflib import get_close_matches

    if near := get_close_matches(keyword.lower(), known, 1, 0.65):
        return KeywordError(f"{call}() has no keyword {keyword}=. Did you mean {near[0]}=?")
    return KeywordError(f"{call}() has no keyword {keyword}=. It takes {', '.join(known) or 'none'}.")


def _spelt_out(signature: inspect.Signature, declared: Mapping[str, Field[Any]]) -> inspect.Signature:
    """Put each keyword of `**options: Unpack[...]` in its place, in the dataclass's order."""
    parameters = []
    for parameter in signature.parameters.values():
        if forwarded := _FORWARDED.fullmatch(str(parameter.annotation)):
            names = getattr(keywords, forwarded[1]).__annotations__
            # A call's own options come before those that all share for reading posts.
            parameters += [
                inspect.Parameter(
                    name, parameter.KEYWORD_ONLY, default=field.default, annotation=_type_name(names[name])
                )
                for name, field in sorted(declared.items(), key=lambda item: item[0] in READING)
                if name in names
            ]
        elif parameter.name in declared:
            parameters.append(parameter.replace(annotation=_type_name(declared[parameter.name].type)))
        else:
            parameters.append(parameter)
    return signature.replace(parameters=parameters)


def _type_name(annotation: Any) -> str:
    """Return a type as it would be written, without the names of modules."""
    name = re.sub(r"\b(?:\w+\.)+|(?<=PathLike)\[str\]", "", inspect.formatannotation(annotation))
    return re.sub(r"^Optional\[(.*)\]$", r"\1 | None", name)


def _explanation(parameter: inspect.Parameter, declared: Field[Any] | None) -> str:
    """An argument that only one call has is explained in that call's own text."""
    if not declared:
        return with_keywords(ARGUMENTS.get(parameter.name, ""))
    unset = about(declared).unset if parameter.default is None else None
    return with_keywords(about(declared).explanation + (f" Default: {unset}." if unset else ""))


def _entry(parameter: inspect.Parameter, explanation: str) -> str:
    default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
    lines = f"{parameter.name}: {parameter.annotation}{default}\n{explanation}"
    return "\n    " + lines.replace("\n", "\n        ")
