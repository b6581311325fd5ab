"""Where files may be written, and writing one so that a failure leaves the old one whole."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from boun_ti.errors import InputError
from boun_ti.files import PathLike

Inputs = Iterable[PathLike | None]


def cache_folder(name: str) -> Path:
    """Return a place among the user's files that may be deleted at any time."""
    from platformdirs import user_cache_path

    return user_cache_path("boun-ti", appauthor=False) / name


def check_output(path: PathLike, inputs: Inputs = ()) -> None:
    """Refuse, before the work, a path that cannot be written or that is one of the inputs."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
    sources = (Path(source).expanduser() for source in inputs if source)
    if path.is_file() and any(source.is_file() and path.samefile(source) for source in sources):
        raise InputError(f"{path} is one of the inputs, and would be lost. Name another file.")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block has ended well."""
    check_output(path)
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():  # a device or a pipe
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
