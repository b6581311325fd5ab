"""What a result was made from, so that it can be cited and made again."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from boun_ti.files import PathLike
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.account import Account
from boun_ti.topics.options import TopicOptions
from boun_ti.writing import replacing

# They change no result, and a record that is shared should not name the user's hosts or folders.
_UNRECORDED = ("threads", "scheduler", "background", "codebook")


def describe_run(
    index: StoredIndex, options: TopicOptions, inputs: Sequence[Path], account: Account, windows: int
) -> dict[str, Any]:
    from importlib.metadata import version

    return {
        "version": version("boun-ti"),
        "made": datetime.now(UTC).isoformat(timespec="seconds"),
        "index": {
            "fingerprint": index.fingerprint,
            "wiki": index.site.name or None,
            "language": index.language.code,
            "dump_date": index.site.dump_date,
            "articles": len(index),
        },
        "inputs": list(map(_describe_file, inputs)),
        "background": describe_background(options),
        "codebook": None if options.codebook is None else options.book.describe(),
        "options": describe_options(options),
        "posts": account.as_dict(),
        "windows": windows,
    }


def describe_options(options: TopicOptions) -> dict[str, Any]:
    given = {name: value for name, value in vars(options).items() if name not in _UNRECORDED}
    given |= {"method": options.method_name, "exclude": options.keywords}
    return json.loads(json.dumps(given, default=str))


def describe_background(options: TopicOptions) -> dict[str, Any] | None:
    return None if options.background is None else _describe_file(Path(options.background).expanduser())


def save_record(record: dict[str, Any], path: PathLike, shown: Mapping[str, Any]) -> None:
    """`shown` has the command's options that choose what is printed, such as the titles of --shares."""
    record = record | {"options": record["options"] | shown}
    with replacing(path) as file:
        file.write(json.dumps(record, indent=2).encode() + b"\n")


def _describe_file(path: Path) -> dict[str, Any]:
    """A pipe cannot be read twice, so it has no checksum."""
    if not path.is_file():
        return {"name": path.name, "bytes": None, "sha256": None}
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return {"name": path.name, "bytes": path.stat().st_size, "sha256": checksum}
