"""The names of an index that was built without them. They are kept apart, since the index may be read-only."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from boun_ti.errors import StoreError
from boun_ti.index.names.source import Source
from boun_ti.index.names.table import NAMES, Names
from boun_ti.index.storage.checksums import CheckedFiles, checksum_of, file_names
from boun_ti.index.storage.manifest import Manifest
from boun_ti.progress import log
from boun_ti.writing import cache_folder

CHECKSUMS = "checksums.json"


def cached_names(build: Path, manifest: Manifest) -> Names:
    """Map the names from the user's cache folder, having put them there if need be."""
    folder = cache_folder(NAMES) / manifest.fingerprint
    with suppress(OSError, ValueError, StoreError):
        CheckedFiles(folder, {}).check(json.loads((folder / CHECKSUMS).read_bytes()))
        return Names(folder, manifest.counts["articles"])
    log.info("Working out the names of this index. Later runs find them in %s, if it can be written.", folder.parent)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        return _derive(build, manifest, folder)
    except OSError:
        return _derive(build, manifest, None)


def _derive(build: Path, manifest: Manifest, kept: Path | None) -> Names:
    from boun_ti.index.names.writing import write_names

    with TemporaryDirectory(dir=kept and kept.parent, ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch) / NAMES
        draft.mkdir()
        write_names(Source(build, manifest.site, manifest.counts), draft, draft.parent, None)
        names = Names(draft, manifest.counts["articles"])
        if kept:
            (draft / CHECKSUMS).write_text(json.dumps({name: checksum_of(draft / name) for name in file_names(draft)}))
            shutil.rmtree(kept, ignore_errors=True)
            with suppress(OSError):  # Another process has just put the same files there.
                draft.rename(kept)
        return names
