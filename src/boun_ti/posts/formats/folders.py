"""Which files of a folder or an archive hold posts."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import PurePath, PurePosixPath
from typing import Any, BinaryIO, TypeVar

from boun_ti.errors import InputError
from boun_ti.files import HIDDEN, unpacked
from boun_ti.posts.account import Account
from boun_ti.posts.context import ReadContext
from boun_ti.posts.platforms.makers import MAKERS
from boun_ti.posts.platforms.names import is_usual_header, share
from boun_ti.posts.table import SEPARATORS

File = TypeVar("File", bound=PurePath)
Opener = Callable[[Any], BinaryIO]
Members = dict[PurePath, Callable[[], BinaryIO]]

_NOT_POSTS = re.compile(
    r"(read_?me|licen[cs]e|(md5|sha\d+)sums?|checksums?|requirements|codebook|changelog|manifest|config)(\.\w+)?"
    r"|_success|thumbs\.db|desktop\.ini|~\$.*|(notes?|todo)(\.txt)?|(metadata|package|schema)\.json"
    r"|.*\.(md|py|r|rmd|sh|ipynb|ya?ml|toml|ini|cfg|pid|lock|md5|sha\d+|crc|pdf|docx?|html?|css"
    r"|png|jpe?g|gif|webp|svg|ico|heic|mp[34]|m4a|ogg|wav|mov|webm)",
    re.IGNORECASE,
)
_LOG = re.compile(r"\.(log|out|err)(\.\w+)*$|(^|[-_.])logs?(\.txt)?$", re.IGNORECASE)
_LOG_LINE = re.compile(r".{,60}\b(INFO|DEBUG|WARN|WARNING|ERROR)\b")
_TABLE = re.compile(r"\.(csv|tsv|jsonl?|ndjson|parquet|xlsx?|ods)(\.\w+)?$", re.IGNORECASE)
_JSON_TEXT = re.compile(rb'"(full_text|text|content|body|commit)" *:')
_SAYS_POSTS = re.compile("post|tweet|toot|comment|message|text", re.IGNORECASE)


def files_with_posts(files: list[File], named: set[File], open_file: Opener, account: Account) -> list[File]:
    """Leave out the rest of a maker's archive. Of files that the user has not named, leave out what is not posts."""
    others = _rest_of_archives(files)
    if others:
        account.note(f"{min(others)} is not read as posts, like the rest of its archive: {len(others):,} in all.")
    has_tables = any(_TABLE.search(file.name) for file in files)
    kept = []
    for file in (file for file in files if file not in others):
        if file not in named and _NOT_POSTS.fullmatch(file.name):
            account.note(f"{file} is left out: by its name, it holds no posts.")
        elif file not in named and _is_log_or_note(file, has_tables, open_file):
            account.note(f"{file} is left out as a log or a note. If it holds posts, give it by its name.")
        else:
            kept.append(file)
    return kept


def is_archive(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04") or head[257:262] == b"ustar"


@contextmanager
def members_of(file: Any, context: ReadContext) -> Iterator[Members]:
    """Give a way to open each file of a zip or tar archive, in order of name."""
    try:
        is_zip = file.peek(2).startswith(b"PK")
        with zipfile.ZipFile(file) if is_zip else tarfile.TarFile(fileobj=file) as archive:
            openers: dict[str, Callable[[], Any]]
            if isinstance(archive, zipfile.ZipFile):
                openers = {one.filename: partial(archive.open, one) for one in archive.infolist() if not one.is_dir()}
            else:
                openers = {one.name: partial(archive.extractfile, one) for one in archive if one.isfile()}
            names = (name for name in sorted(openers) if not any(map(HIDDEN.match, PurePosixPath(name).parts)))
            paths = {PurePosixPath(context.name, name.lstrip("/")): openers[name] for name in names}
            yield {path: partial(_unpacked, opener, str(path)) for path, opener in paths.items()}
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, NotImplementedError):
        raise context.error("is an archive that is damaged or cut off.") from None


def _unpacked(open_member: Callable[[], Any], name: str) -> BinaryIO:
    try:
        return unpacked(BufferedReader(open_member()), name)
    except RuntimeError:
        raise InputError(f"{name} is locked, or packed in an unknown way. Unpack its archive first.") from None


def _rest_of_archives(files: Iterable[File]) -> set[File]:
    """A file of posts shows where the top of its archive is."""
    paths = {file: file.as_posix() for file in files}
    others: set[File] = set()
    of_posts: set[File] = set()
    for maker in (maker for maker in MAKERS if maker.files):
        pattern = re.compile(f"(?:^|(?<=/))(?:{maker.files})$")
        tops = {file: path[: found.start()] for file, path in paths.items() if (found := pattern.search(path))}
        of_posts |= {*tops}
        for top in {*tops.values()}:
            beside = re.compile(f"{re.escape(top)}(?:{maker.beside})")
            others |= {file for file, path in paths.items() if beside.fullmatch(path)}
    return others - of_posts


def _is_log_or_note(file: PurePath, has_tables: bool, open_file: Opener) -> bool:
    """Plain text among tables is a note, unless its name says that it is posts."""
    is_named_log, is_text = bool(_LOG.search(file.name)), file.suffix.lower() in ("", ".txt")
    if not (is_named_log or is_text):
        return False
    head = b""
    # Reading the file names its fault.
    with suppress(InputError), open_file(file) as stream:
        head = stream.read(1 << 12)
    lines = [line for line in head.decode(errors="replace").splitlines() if line.strip()]
    if not lines or b"\0" in head or _JSON_TEXT.search(head) or is_usual_header(lines[0].encode()):
        return False
    # A writer puts a space after a comma, and a program does not.
    is_prose = share(re.compile(rf'[{SEPARATORS}]\S|": ').search, lines) <= 0.5
    is_note = is_prose and has_tables and not _SAYS_POSTS.search(file.name)
    return is_named_log or is_note or share(_LOG_LINE.match, lines) > 0.5
