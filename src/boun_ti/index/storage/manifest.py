"""The file that makes a folder an index: it names the current build and vouches for its files."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import xxhash

from boun_ti.errors import StoreError
from boun_ti.index.storage.arrays import damaged
from boun_ti.index.storage.checksums import Checksums, Stamps
from boun_ti.wikipedia.site import Site

MANIFEST = "manifest.json"
FORMAT = "boun-ti index"
VERSION = 2


@dataclass(frozen=True)
class Manifest:
    build: str  # the subfolder that holds the files
    fingerprint: str  # the same for the same files and options, on any machine and number of cores
    built: str
    site: Site
    counts: dict[str, int]
    has_synonyms: bool
    files: Checksums
    stamps: Stamps  # as built
    version: int = VERSION

    def text(self) -> str:
        content = {field.name: getattr(self, field.name) for field in fields(self)}
        content = {"format": FORMAT, "version": self.version, **content, "site": self.site.to_json()}
        return json.dumps({**content, "checksum": hash_of(content)}, indent=1) + "\n"


def hash_of(content: Any) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(content, sort_keys=True).encode())


def is_manifest(path: Path) -> bool:
    """Tell an index's manifest, of any version, from another program's file of the same name."""
    return path.is_file() and _parsed(path).get("format") == FORMAT


def read_manifest(path: Path) -> Manifest:
    content = _parsed(path)
    version = content.get("version")
    if content.get("format") != FORMAT or not isinstance(version, int):
        raise damaged(path, "it is not the manifest of an index")
    if version > VERSION:
        raise StoreError(
            f"{path.parent} was built by a newer boun-ti: its format is version {version}, and this one reads"
            f" up to version {VERSION}. Upgrade boun-ti, or build the index again with --overwrite."
        )
    if content.pop("checksum", None) != hash_of(content):
        raise damaged(path, "its checksum is wrong")
    content.setdefault("stamps", {})
    content["site"] = Site.from_json(content["site"])
    return Manifest(**{field.name: content[field.name] for field in fields(Manifest)})


def _parsed(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}
