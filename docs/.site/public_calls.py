"""Gives mkdocstrings what `help()` shows. A call gets its keywords as it is imported, so its source lacks them."""

import inspect
import re
from typing import Any

import griffe

import boun_ti
from boun_ti.posts.options import READING

EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)
# It takes only the keywords that all calls read posts by, so the others refer to it.
READER = "build_background"
REFERRAL = f"Keywords that read and choose the posts, as for [`{READER}`][boun_ti.{READER}]: " + ", ".join(
    f"`{name}`" for name in READING
)


class PublicCalls(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        for name in boun_ti.__all__:
            _describe(pkg[name].final_target, getattr(boun_ti, name))


def _describe(documented: griffe.Object, live: Any) -> None:
    if not documented.docstring:
        return
    sections = [griffe.DocstringSectionText(EXAMPLE.sub("```pycon\n\\g<0>\n```", documented.docstring.value))]
    if explanations := getattr(live, "explanations", None):
        sections.append(_spell_out(documented, inspect.signature(live), explanations))
    documented.docstring.parsed = sections
    for name, member in documented.members.items():
        _describe(member, getattr(live, name, None))


def _spell_out(
    call: griffe.Function, signature: inspect.Signature, explanations: dict[str, str]
) -> griffe.DocstringSection:
    """Put the keywords in the call's signature, and return their table."""
    referred = READING if call.name != READER and set(READING) <= explanations.keys() else ()
    parameters, rows = [], []
    for name, own in signature.parameters.items():
        if name not in referred:
            kind, default = own.kind.name.lower(), None if own.default is own.empty else repr(own.default)
            parameters.append(griffe.Parameter(name, kind=griffe.ParameterKind[kind], default=default))
            if name in explanations:
                text = explanations[name]
                rows.append(griffe.DocstringParameter(name, annotation=own.annotation, description=text, value=default))
    if referred:
        parameters.append(griffe.Parameter("reading", kind=griffe.ParameterKind.var_keyword))
        rows.append(griffe.DocstringParameter("**reading", description=REFERRAL + "."))
    call.parameters = griffe.Parameters(*parameters)
    return griffe.DocstringSectionParameters(rows)
