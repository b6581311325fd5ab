"""The fields of a request to the server."""

from typing import Any

from boun_ti.errors import InputError, needs_extra
from boun_ti.measurement.judges.judgements import judge_name

with needs_extra("views", "The server"):
    from flask import abort, request

MAX_NAME_LENGTH = 60

Json = dict[str, Any]


def body_of_request() -> Json:
    if not request.is_json:
        abort(415, "Send JSON, with the header Content-Type: application/json.")
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the body is not a JSON object.")
    return body


def person_named(role: str, typed: object) -> str:
    name = judge_name(typed) if isinstance(typed, str) else ""
    if not 1 <= len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"{role} takes a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def whole_number(name: str, default: int, most: int) -> int:
    given = request.args.get(name, str(default))
    if not given.isdecimal() or len(given) > 10 or int(given) > most:
        raise InputError(f"{name} takes a whole number from 0 to {most:,}.")
    return int(given)
