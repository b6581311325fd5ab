"""An index's folder: who may write it, how a build replaces the last, and when the last may go."""

from __future__ import annotations

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import finalize

from boun_ti.errors import StoreError
from boun_ti.files import PathLike
from boun_ti.index.storage.manifest import MANIFEST, Manifest, is_manifest
from boun_ti.progress import log

UNFINISHED = "unfinished-build"
DRAFT, MERGED = "draft", "merged.json"
LOCK = ".build.lock"
LEASE = "lease"

_BUILD = re.compile("build-[0-9a-f]{12}")
# Another program's folder may have a build's name, but not its files.
_BUILD_FILES = (LEASE, "idf.npy")
_UNFINISHED_WORK = {"pieces", "shards", "scratch", DRAFT, MERGED, MANIFEST}
# File managers leave these in folders that look empty.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}


def index_folder(path: PathLike | None) -> Path:
    """Return the folder named, or that of the default index."""
    if path is not None:
        return Path(path).expanduser()
    from platformdirs import user_data_path

    return user_data_path("boun-ti", appauthor=False) / "index"


def holds_index(folder: Path) -> bool:
    """Tell whether a build was published here, even if its manifest is damaged since."""
    return is_manifest(folder / MANIFEST) or ((folder / MANIFEST).is_file() and bool(_builds(folder)))


def is_index_file(path: Path) -> bool:
    """Tell the files of any index, finished or not, which may lie in a folder of sources."""
    if path.name == MANIFEST:
        return is_manifest(path)
    return any(_is_build(folder) or (folder.name == UNFINISHED and _is_ours(folder)) for folder in path.parents)


def check_writable(folder: Path, overwrite: bool) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise StoreError(f"{folder} is a file, and an index is a folder. Name a new or empty one.")
    if (folder / UNFINISHED).exists() and not _is_ours(folder / UNFINISHED):
        raise StoreError(f"{folder / UNFINISHED} holds files that no build wrote. Move them, or name another folder.")
    if holds_index(folder):
        if not overwrite:
            raise StoreError(f"{folder} already holds an index. Add --overwrite to replace it.")
    elif {path.name for path in folder.iterdir()} - {UNFINISHED, LOCK, *_LITTER, *_builds(folder)}:
        raise StoreError(
            f"{folder} holds other files and is not an index, so it is left alone. Name a new or empty folder."
        )


@contextmanager
def claimed(folder: Path, overwrite: bool) -> Iterator[Path]:
    """Keep other builds out of `folder`, and yield the place for unfinished work.

    The lock is the operating system's, so it ends with the process however that ends.
    """
    from filelock import FileLock, Timeout

    try:
        check_writable(folder, overwrite)
        is_new = not folder.exists()
        # A link may lead to a folder that is yet to be made.
        Path(os.path.realpath(folder)).mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK)
        lock.acquire(blocking=False)
    except Timeout as error:
        raise StoreError(f"another build is writing {folder}. Wait for it, or name another folder.") from error
    except OSError as error:
        raise StoreError(f"{folder} cannot be written: {error.strerror}. Name another folder.") from error
    try:
        check_writable(folder, overwrite)
        (folder / UNFINISHED).mkdir(exist_ok=True)
        # Absolute, since workers may have another working directory.
        yield folder.resolve() / UNFINISHED
    finally:
        with suppress(OSError):
            (folder / UNFINISHED).rmdir()
        # Unlinked while held: filelock starts again when the file that it has locked is gone.
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
        if is_new:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def appearing_whole(target: Path, scratch: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `target` once filled. Of two attempts at one target, the first stays."""
    attempt = scratch / secrets.token_hex(8)
    attempt.mkdir()
    try:
        yield attempt
        try:
            attempt.rename(target)
        except OSError:
            if not target.is_dir():
                raise
    finally:
        shutil.rmtree(attempt, ignore_errors=True)


def new_build_name() -> str:
    return f"build-{secrets.token_hex(6)}"


def publish(folder: Path, draft: Path, manifest: Manifest) -> None:
    """Make a finished build the folder's index with one rename, then remove what it replaces."""
    (draft / LEASE).touch()
    pending = folder / UNFINISHED / MANIFEST
    pending.write_text(manifest.text(), "utf-8")
    flush(pending)
    flush(draft)
    draft.rename(folder / manifest.build)
    flush(folder)
    pending.replace(folder / MANIFEST)
    flush(folder)
    for name in _builds(folder) - {manifest.build}:
        try:
            with suppress(FileNotFoundError), (folder / name / LEASE).open("r+b") as lease:
                _lock(lease.fileno(), exclusive=True)
                if sys.platform != "win32":
                    (folder / name / LEASE).unlink()
            (folder / name).rename(folder / UNFINISHED / name)
        except OSError:
            log.info("%s is still open in a program, so it stays until the next build.", folder / name)
    shutil.rmtree(folder / UNFINISHED, ignore_errors=True)


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Lease:
    """While this lives, no later build removes the files of `build`. Raises FileNotFoundError if they are gone."""

    def __init__(self, build: Path) -> None:
        descriptor = os.open(build / LEASE, os.O_RDONLY)
        finalize(self, os.close, descriptor)
        _lock(descriptor, exclusive=False)
        (build / LEASE).stat()


def _lock(descriptor: int, exclusive: bool) -> None:
    # Windows needs no lock: it will not rename a folder that holds an open file.
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if exclusive else fcntl.LOCK_SH)
        except BlockingIOError:
            raise
        except OSError:  # Some network file systems have no locks. There a reader is not protected, but still reads.
            return


def _builds(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir() if _is_build(path)}


def _is_build(path: Path) -> bool:
    return bool(_BUILD.fullmatch(path.name)) and any((path / name).is_file() for name in _BUILD_FILES)


def _is_ours(unfinished: Path) -> bool:
    """A build ends by deleting this folder, so it may hold nothing of the user's."""
    return unfinished.is_dir() and all(
        path.name in _UNFINISHED_WORK | _LITTER or _BUILD.fullmatch(path.name) for path in unfinished.iterdir()
    )
