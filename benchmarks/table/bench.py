"""What the rows share: both versions, the indexes and the debate. Each is made on first use, and kept."""

import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import boun_ti
from benchmarks.debate.inputs import write_debate
from benchmarks.debate.splicing import SPLICED_ARTICLES, build_spliced
from benchmarks.folders import PROJECT
from benchmarks.table.version import Version
from boun_ti.index.build.pipeline import BuildOptions
from boun_ti.index.storage.manifest import MANIFEST

RELEASE = "b188d6c"


@dataclass(frozen=True)
class Bench:
    folder: Path
    data: Path
    threads: int
    released_source: Path | None = None
    indexes: Path | None = None

    @cached_property
    def current(self) -> Version:
        return Version("current", Path(boun_ti.__file__).parents[1])

    @cached_property
    def released(self) -> Version:
        source = self.released_source or _install_release(self.folder / RELEASE)
        version = Version("released", source)
        found = version.python("-c", "import boun_ti; print(boun_ti.__file__)").decode().strip()
        if not Path(found).is_relative_to(source):
            raise SystemExit(f"with {source} on the path, boun_ti is still {found}. An editable install may hide it.")
        return version

    def scratch(self, name: str) -> Path:
        """Return a folder for one row's own files."""
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        return folder

    def index(self, name: str, version: Version | None = None) -> Path:
        """Return an index of `wikipedia/<name>` that this version opens. Only the current one can splice `paper`."""
        if self.indexes and (self.indexes / name / MANIFEST).exists():
            return self.indexes / name
        version = version or self.current
        index = self.scratch(f"{version.name}-indexes") / name
        if (index / MANIFEST).exists():
            return index
        if name in SPLICED_ARTICLES:
            options = BuildOptions(threads=self.threads)
            build_spliced([self.data / "wikipedia/sample"], SPLICED_ARTICLES[name], index, options)
        else:
            version.command("index", self.data / "wikipedia" / name, "--out", index, repeats=1)
        return index

    @property
    def debate(self) -> Path:
        """270,000 real posts about events, in 45 made-up windows of two minutes."""
        return write_debate([self.data / "posts/events"], self.folder / "debate.jsonl")


def _install_release(target: Path) -> Path:
    if not (target / "boun_ti").exists():
        with TemporaryDirectory() as folder:
            archive = Path(folder, "boun-ti.tar.gz")
            subprocess.run(["git", "archive", "--prefix=boun-ti/", "-o", archive, RELEASE], cwd=PROJECT, check=True)
            install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target, archive]
            subprocess.run(install, check=True)
    return target
