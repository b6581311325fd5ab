"""What some makers do to a text, undone."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import polars as pl

from boun_ti.posts.platforms.makers import PAGE, Record

REFERENCES = ("referenced_tweets", "referenced_posts")
_BLOCK_TAG = r"(?i)\n?(?:</?(?:p|br|div|li|ul|ol|blockquote|pre|h[1-6])\b[^>]*>\s*)+"
_NOT_WORDS = re.compile(r"@\w+|https?://\S*|&\w+;|\W")
_SAME_MOMENT = 5


def without_tags(html: pl.Series) -> pl.Series:
    """Entities stay, as they do in Twitter's texts: the tokenizer decodes them."""
    html = html.str.strip_prefix("<p>").str.strip_suffix("</p>")
    return html.str.replace_all(_BLOCK_TAG, "\n").str.replace_all("</?[a-zA-Z][^>]*>", "")


def without_emoji_names(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r":_?[A-Za-z][\w-]*:", "\N{OBJECT REPLACEMENT CHARACTER}")


def with_line_breaks(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all("\\n", "\n", literal=True)


def from_printed_bytes(texts: pl.Series) -> pl.Series:
    def decoded(text: str) -> str:
        escapes = re.compile(r"""(?:\\(?:x[0-9a-f]{2}|[nrt\\'"]))+""")
        return escapes.sub(lambda run: _as_utf8(codecs.decode(run[0], "unicode_escape"), "replace"), text[2:-1])

    return _where(texts, r"""(?s)^b(?:'.*'|".*")$""", decoded)


def from_latin1_escapes(texts: pl.Series) -> pl.Series:
    return _where(texts, "[\xc2-\xf4][\x80-\xbf]", _as_utf8)


def with_originals(posts: list[Record]) -> list[Record]:
    """Give each repost of X's API a field `reposted`: the post that is attached to it, or sent beside its page."""
    included: dict[int, dict[str, Record]] = {}

    def completed(post: Record, references: Any) -> Record:
        for reference in objects_in(references):
            if reference.get("type") in ("retweeted", "reposted"):
                includes = post.get("includes") or post.get(PAGE, {}).get("includes")
                if id(includes) not in included:
                    lists = (page.get(key) for page in objects_in([includes]) for key in ("tweets", "posts"))
                    included[id(includes)] = {str(one.get("id")): one for some in lists for one in objects_in(some)}
                return post | {"reposted": included[id(includes)].get(str(reference.get("id")), reference)}
        return post

    old, new = REFERENCES
    return [completed(post, found) if (found := post.get(old) or post.get(new)) else post for post in posts]


def with_long_texts(posts: pl.DataFrame, long: pl.DataFrame) -> pl.DataFrame:
    """X's archive gives the whole of a text under another id, so it is known by its time and by how it starts."""
    by_second: dict[int, list[str]] = {}
    for text, time in long.select("text", pl.col("time") // 10**6).drop_nulls().iter_rows():
        by_second.setdefault(time, []).append(text)
    texts = posts["text"].to_list()
    for row, time in posts.select(pl.row_index(), pl.col("time") // 10**6).drop_nulls().iter_rows():
        near = [text for step in range(-_SAME_MOMENT, _SAME_MOMENT + 1) for text in by_second.get(time + step, ())]
        if near and "…" in (texts[row] or "") and (start := _NOT_WORDS.sub("", texts[row])):
            texts[row] = next((text for text in near if _NOT_WORDS.sub("", text).startswith(start)), texts[row])
    return posts.with_columns(text=pl.Series(texts, dtype=pl.String))


def _as_utf8(text: str, errors: str = "strict") -> str:
    with suppress(UnicodeError):
        return text.encode("latin-1").decode("utf-8", errors)
    return text


def _where(texts: pl.Series, pattern: str, change: Callable[[str], str]) -> pl.Series:
    rows = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(rows, pl.Series(map(change, texts.gather(rows)), dtype=pl.String))


def objects_in(values: Any) -> list[Record]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []
