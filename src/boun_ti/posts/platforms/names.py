"""What the name of a column says of it. Names match whatever their case and punctuation."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from boun_ti.posts.table import SEPARATORS, Field

# Within a list, the best comes first.
TEXT_NAMES = ("full_text", "text", "tweet_text", "rawContent", "content", "tweet", "body")
TIME_NAMES = (
    *("time_us", "created_at", "createdAt", "tweet_created", "tweet_created_at", "created_utc", "created_time"),
    *("created", "published", "published_at", "posted_at", "postedTime", "unix_timestamp", "timestamp_ms"),
    *("timestamp", "datetime", "date", "time"),
)
USUAL_NAMES = (*TEXT_NAMES, *TIME_NAMES, "id", "id_str", "tweet_id", "status_id", "post_id", "uri", "lang", "language")
# What R and pandas write for a missing value.
MISSING = ["NA", "N/A", "NaN", "nan", "None", "NULL", "null"]

TIME_WORDS = {"date", "time", "timestamp", "datestamp", "datetime", "created", "posted", "published", "tweeted"}
_TEXT_WORD = re.compile("(text|tweet|message|post)s?|content|body|comment|caption")
_OF_THE_POST = re.compile(f"{_TEXT_WORD.pattern}|status|create|creation|sent|pub|at|on|of|local|utc|gmt|unix|epoch|iso")
_OF_SOMETHING_ELSE = re.compile(
    r"(user|author|account|profile|owner|bio|location|place|quoted?|retweet(ed)?|reply|parent|zone|url|link|name"
    r"|error|warning|disconnect|alt|spoiler|hashtag|tag|keyword|query|include|meta|entitie|translat\w+|is|end|last"
    r"|retrieved|collect(ed|ion)|scraped?|(crawl|fetch|harvest)(ed)?|indexed|updated?|edited|modified|joined|birth)s?"
)


@lru_cache(maxsize=1 << 14)
def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@lru_cache(maxsize=1 << 14)
def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def named(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """Return the names that are spellings of the wanted ones, in the order wanted."""
    order = {key: place for place, key in enumerate(dict.fromkeys(map(plain, wanted)))}
    return sorted((name for name in names if plain(name) in order), key=lambda name: order[plain(name)])


def given_field(names: Sequence[str], given: str) -> Field:
    """Return the column that an option names, or those that it joins with "+". Nothing if one is missing."""
    if given in names:
        return (given,)
    parts = [[part] if part in names else named(names, [part])[:1] for part in map(str.strip, given.split("+"))]
    return tuple(name for (name,) in parts) if all(parts) else tuple(named(names, [given])[:1])


def is_usual_header(line: bytes) -> bool:
    return len(named(re.split(f"[{SEPARATORS}]", line.decode(errors="replace")), USUAL_NAMES)) > 1


def could_be_the_posts(name: str) -> bool:
    return plain(name) != "source" and not any(map(_OF_SOMETHING_ELSE.fullmatch, words_of(name)))


def suggests_text(name: str) -> bool:
    words = words_of(name)
    return 0 < len(words) <= 3 and bool(_TEXT_WORD.fullmatch(words[-1])) and could_be_the_posts(name)


def suggests_time(name: str, strictly: bool = False) -> bool:
    """Strictly, "tweet_time" is the time of a post, and "start_time" is not."""
    words = {*words_of(re.sub(r"\(.*\)", "", name))}
    is_the_posts = all(map(_OF_THE_POST.fullmatch, words - TIME_WORDS)) if strictly else could_be_the_posts(name)
    return bool(words & TIME_WORDS) and is_the_posts


def suggests_zone(name: str) -> bool:
    return bool(re.fullmatch("(date|post|tweet)?(time)?(zone|tz|utc|gmt)(name|id|abbr|code|offset)?", plain(name)))


def share(test: Callable[[Any], object], cells: Sequence[Any]) -> float:
    return sum(map(bool, map(test, cells))) / max(len(cells), 1)
