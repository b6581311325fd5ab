"""Finds the posts in records of JSON, under whatever pages and wrappers hold them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

import polars as pl

from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.formats.objects import Objects, Wrapped, as_text
from boun_ti.posts.platforms.content import is_prose, text_columns
from boun_ti.posts.platforms.makers import ANY_TABLE, MAKERS, PAGE, Record, makers_of
from boun_ti.posts.platforms.mending import REFERENCES, objects_in, with_originals
from boun_ti.posts.platforms.names import TEXT_NAMES, TIME_NAMES, named, plain, suggests_text, suggests_zone
from boun_ti.posts.table import FAULT, MAX_COLUMNS, Table

_SAMPLE_POSTS = 100
_DIRECT_MESSAGES = re.compile("(direct|private).?messages?$|^dm(s|Conversation)$", re.IGNORECASE)
_IS_DIRECT = "is_dm"  # The profile of any table takes it for private.
_PERSON = re.compile("user|author|account|profile|owner", re.IGNORECASE)
_NOTICES = ("error", "errors", "warning", "disconnect", "delete", "limit", FAULT)
REPLIES = [maker.replies for maker in MAKERS if maker.replies]
_WHOLE = [mark.split("+") for maker in MAKERS if maker.is_whole for mark in maker.marks]


class PostFinder:
    """Makes a table of each batch of records. Their sample grows whenever a post has a key that none had before."""

    def __init__(self, context: ReadContext) -> None:
        self._context, options = context, context.options
        given = (options.text_column, options.time_column, options.group_column)
        self._given = [part.strip() for name in filter(None, given) for part in name.split("+")]
        # Each key that may hold posts, and whether it does so even in a record that has a text of its own.
        self.holders = {key: False for maker in (ANY_TABLE, *MAKERS) for key in maker.holders}
        self.wanted: tuple[str, ...] = ()
        self.keys: dict[str, None] = {}
        self._opened: set[str] = set()
        self._names: list[str] = []
        self._sample, self._has_text = Objects([]), False

    def posts(self, records: list[Record]) -> Objects:
        posts = self._open(Objects(records))
        if not self._has_text and (holders := self._holders_of_text(Objects(_sampled(posts.records)))):
            self.holders |= holders
            self._opened |= {*holders}
            posts = self._open(posts)
        if replies := [one for path in REPLIES for some in posts.values(path) or () for one in objects_in(some)]:
            posts = Objects(posts.records + self.posts(replies).records)
        return posts if posts.keys.isdisjoint(REFERENCES) else Objects(with_originals(posts.records))

    def table(self, posts: Objects) -> Table:
        if new := posts.keys - self.keys.keys():
            sample = self._sample.records or _sampled(posts.records)
            for key in sorted(new - Objects(sample).keys, key=str)[:_SAMPLE_POSTS]:
                sample = sample + _sampled([post for post in posts.records if key in post])[:5]
            self._sample = Objects(sample[: 20 * _SAMPLE_POSTS])
            self.keys |= dict.fromkeys(chain(*sample, new) if sample else ())
            self._note_unread(self._sample.records)
            given = [path for path in self._given if any(self._cells(self._sample, path))]
            self._names = list(dict.fromkeys([*self._sample.paths(), *given, *_zones_of_page(sample)]))
            if max(len(self._names), len(self.keys)) > MAX_COLUMNS:
                raise self._context.error(f"has more than {MAX_COLUMNS:,} fields, which is the limit.")
        return Table(self._names, partial(self._cells, self._sample), partial(self._frames, posts), fixed=False)

    def _note_unread(self, sample: list[Record]) -> None:
        """Another list of texts with times may be more posts, or only their context."""
        pages = {id(post.get(PAGE)): post.get(PAGE, {}) for post in sample}
        for key, value in (field for record in (*sample, *pages.values()) for field in record.items()):
            if key not in self._opened and key not in REFERENCES and (items := objects_in(value)):
                names = [name for name in items[0] if isinstance(name, str)]
                if named(names, TEXT_NAMES) and named(names, TIME_NAMES):
                    self._context.note(f"has more texts under {shown(key)}. They are left out: see --text-column.")

    def _cells(self, sample: Objects, name: str) -> list[str]:
        return [(as_text(value) or "").strip() for value in sample.values(self._path(name, sample)) or ()]

    def _frames(self, posts: Objects, names: list[str]) -> Iterator[pl.DataFrame]:
        self.wanted = tuple(names)
        columns = {name: posts.column(self._path(name, posts)) for name in (*names, FAULT)}
        present = {name: column for name, column in columns.items() if column is not None}
        yield pl.DataFrame(present or {FAULT: pl.Series(dtype=pl.String).clear(len(posts))})

    def _path(self, name: str, posts: Objects) -> str:
        """The user names a field as it stands in the file, and it may be one of the page's."""
        if name not in self._given or name in posts.keys:
            return name
        while "." in name and name.partition(".")[0] in self._opened:
            name = name.partition(".")[2]
        return next((path for path in (name, f"{PAGE}.{name}", f"{PAGE}.{PAGE}.{name}") if posts.values(path)), name)

    def _open(self, posts: Objects) -> Objects:
        closed: set[str] = set()
        while key := next((key for key in self.holders if key in posts.keys and key not in closed), None):
            if any(all(map(posts.values, mark)) for mark in _WHOLE):
                break
            own = [] if self.holders[key] else [name for name in posts.keys if name != key and _names_text(name)]
            others = [one for one in self.holders if one != key and one in posts.keys and self._may_hold(posts, one)]
            if (key in self._opened or self._may_hold(posts, key)) and (inner := _under(posts, key, own, others)):
                posts, closed = inner, set()
                self._opened.add(key)
            else:
                closed.add(key)
        return posts

    def _may_hold(self, posts: Objects, key: str) -> bool:
        """A list under a usual key, such as `videos`, may be only a post's attachments."""
        values = [value for value in posts.values(key) or () if value][:_SAMPLE_POSTS]
        items = Objects([item for one in values if type(one) is list for item in one[:5] if type(item) is dict])
        has_posts = any(name in self.holders or _names_text(name) for name in items.keys)
        return has_posts or dict in map(type, values) or bool(makers_of(items.paths(2)))

    def _holders_of_text(self, sample: Objects) -> dict[str, bool]:
        """Return the keys on the way to the text, where no name that is known leads to it."""
        given = self._context.options.text_column
        names = list(sample.paths(0))
        is_plain = not given and any(str in map(type, sample.values(name) or ()) for name in named(names, TEXT_NAMES))
        names = names if is_plain else list(sample.paths())
        for name in named(filter(_names_text, sample.keys), TEXT_NAMES[:2]):
            value = sample.records[0].get(name)
            if (type(value) is dict and "0" in value) or (type(value) is list and {*map(type, value)} == {str}):
                advice = 'Save one object for each post, as pandas does with orient="records".'
                raise self._context.error(f"has a list or an object, not a text, in {name!r}. {advice}")
        if given:
            paths = [path for path in [self._path(self._given[0], sample)] if path in names]
        elif named(names, TEXT_NAMES) or any(maker.text for maker in makers_of(names)):
            paths = [""]
        else:
            spread = {name: sample.spread(name) for name in names}
            cells = {name: [as_text(value) or "" for value in values] for name, (values, _) in spread.items()}
            own = [name for name in names if not spread[name][1]]
            # One sentence at the top of each page, such as its query, is no post.
            names = own if any(is_prose(cells[name]) and len({*cells[name]}) > 1 for name in own) else names
            longest = max((len(cells[name]) for name in names if is_prose(cells[name])), default=0)
            paths = text_columns(names, lambda name: cells[name] + [""] * (longest - len(cells[name])), self._context)
        self._has_text = bool(paths)
        keys = paths[0].split(".")[:-1] if paths and paths[0] not in sample.keys else []
        listed = sample.spread(paths[0])[1] if keys else 0
        # A post that has its own text keeps it, unless the user asks for the items of one of its lists.
        return {key: place < listed for place, key in enumerate(keys) if listed or not named(names, TEXT_NAMES)}


def _under(posts: Objects, key: str, own_texts: list[str], other_holders: list[str]) -> Objects | None:
    """A wrapper lends its fields to its post. A page does not, since its time and id are no post's."""
    lent = {_IS_DIRECT: True} if _DIRECT_MESSAGES.search(key) else {}
    if not (own_texts or lent) and all(inners := posts.values(key) or []) and {*map(type, inners)} == {dict}:
        return Wrapped(posts, key, inners)
    opened, unchanged = [], 0
    for record in posts.records:
        inner = record.get(key)
        is_post = not inner or (own_texts and any(type(record.get(name)) is str for name in own_texts))
        if not is_post and type(inner) is dict:
            opened.append(merged := record | inner | lent)
            if key not in inner:
                del merged[key]
        elif not is_post and type(inner) is list and type(inner[0]) is dict:
            page = {PAGE: record} | ({_IS_DIRECT: True} if lent or record.get(_IS_DIRECT) else {})
            opened += [item | page for item in inner if type(item) is dict]
            opened += [record | {key: None}] * any(type(record.get(other)) in (dict, list) for other in other_holders)
        else:
            opened.append(record)
            unchanged += 1
    return Objects(opened) if unchanged < len(posts) else None


def _zones_of_page(posts: list[Record]) -> list[str]:
    """A page may state a zone at its top or among its details, but not its author's."""
    page = posts[0].get(PAGE, {}) if posts else {}
    details = {f"{key}.": one for key, one in page.items() if type(one) is dict and not _PERSON.search(str(key))}
    details[""] = page
    return [f"{PAGE}.{top}{key}" for top, one in details.items() for key in one if suggests_zone(str(key))]


def _names_text(key: object) -> bool:
    """The `message` of a page says how the request went."""
    return isinstance(key, str) and plain(key) != "message" and bool(named([key], TEXT_NAMES) or suggests_text(key))


def _sampled(posts: list[Record]) -> list[Record]:
    return [post for post in posts[:: len(posts) // _SAMPLE_POSTS + 1] if not _is_notice(post)]


def _is_notice(record: Record) -> bool:
    """A good page may have an `error` that says "ok"."""
    has_posts = (key not in _NOTICES and (_names_text(key) or type(value) is list) for key, value in record.items())
    return any(map(record.get, _NOTICES)) and not any(has_posts)
