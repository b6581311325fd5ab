"""The topics of posted texts."""

from collections import UserList
from typing import Any

from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.topic import rank_texts

MAX_TEXTS = 100_000
_MOST = {"top": 100, "mu": 10_000}
_MAX_KEYWORDS = 200
_SETTINGS = ("top", "method", "mu", "exclude")


def topics_for(body: dict[str, Any], index: StoredIndex, served: TopicOptions) -> dict[str, Any]:
    """Settings that the request leaves out are the server's. A request can name no file."""
    if unknown := body.keys() - {"texts", *_SETTINGS}:
        raise InputError(f"{min(unknown)[:40]!r} is not a field. They are texts, {', '.join(_SETTINGS)}.")
    texts = body.get("texts")
    if (
        not isinstance(texts, list)
        or not 1 <= len(texts) <= MAX_TEXTS
        or not all(isinstance(text, str) for text in texts)
    ):
        raise InputError(f"texts takes a list of 1 to {MAX_TEXTS:,} strings.")
    for name, most in _MOST.items():
        if name in body and not (type(body[name]) is int and 1 <= body[name] <= most):
            raise InputError(f"{name} takes a whole number from 1 to {most:,}.")
    settings = {name: body.get(name, getattr(served, name)) for name in _SETTINGS}
    options = TopicOptions(**settings, codebook=served.codebook, background=served.background, threads=served.threads)
    if len(" ".join(options.keywords).split()) > _MAX_KEYWORDS:
        raise InputError(f"exclude takes at most {_MAX_KEYWORDS} words.")
    # A list would be checked for names of files, which tells a client what files there are.
    topics = [topic.as_dict() for topic in rank_texts(index, UserList(texts), options)]
    return {"index": index.fingerprint, "method": options.method_name, "topics": topics}
