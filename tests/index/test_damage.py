"""Any file of an index may be cut, lost or changed. The result is an error that names it, and never a crash."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from boun_ti.errors import StoreError
from boun_ti.index.reader import StoredIndex, open_stored
from boun_ti.index.storage import checksums
from boun_ti.index.vectors.reader import Queries
from tests.index.wikis import RIVER, index_of


@pytest.fixture
def folder(tmp_path):
    return index_of(RIVER, tmp_path / "index").folder


def files_of(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)


def read_everything(folder):
    index = open_stored(folder)
    everyone, terms = np.arange(len(index)), np.flatnonzero(index.document_frequencies)
    index.vectors.top(Queries(np.array([0, len(terms)]), terms, np.ones(len(terms)), np.ones(1)), 3)
    index.vectors.counts(everyone)
    index.fulltext.matching(terms, everyone)
    index.titles.take(everyone), index.page_ids, index.revision_ids, index.lengths, index.idf
    index.find_titles([page.title for page in RIVER]), index.redirects(everyone)
    index.links.incoming(everyone), index.links.outgoing(everyone)
    tokens = index.passages.sections(everyone).tokens
    tokens.terms(0), index.term_ids(index.vocabulary)
    index.lexicon.tokens(index.lexicon.senses(index.lexicon.match(tokens).phrases).phrases)


@contextmanager
def holding(path, content, seconds_later):
    """Give a file other content for a while, as if written some seconds after the index."""
    original, written = path.read_bytes(), path.stat().st_mtime
    for data, time in (content, written + seconds_later), (original, written):
        path.unlink(missing_ok=True)
        if data is not None:
            path.write_bytes(data)
            os.utime(path, (time, time))
        if data is content:
            yield


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: None, lambda data: b"", lambda data: data[:-2], lambda data: flipped(data, len(data) * 7 // 8)],
    ids=["missing", "empty", "cut", "changed"],
)
def test_each_damaged_file_is_named(folder, damage):
    for path in files_of(folder):
        with holding(path, damage(path.read_bytes()), 600), pytest.raises(StoreError, match=path.name):
            read_everything(folder)
    read_everything(folder)


def test_silent_decay_never_crashes_a_reader_and_is_found_by_verify(folder, monkeypatch):
    # Decay leaves a file's times alone, which no program can do.
    monkeypatch.setattr(StoredIndex, "check_quickly", lambda _: None)
    random = np.random.default_rng(0)
    for path in files_of(folder):
        data = path.read_bytes()
        header = min(128, len(data) - 1)
        for fill in random.bytes(len(data)), b"\x7f" * len(data), b"\xff" * len(data), b"\1" * len(data):
            with holding(path, data[:header] + fill[header:], 0):
                with suppress(StoreError):
                    read_everything(folder)
                if path.read_bytes() != data:
                    with pytest.raises(StoreError, match=path.name):
                        open_stored(folder).verify()


@pytest.mark.parametrize("copy_file", [shutil.copyfile, shutil.copy2], ids=["new times", "same times"])
def test_a_copy_of_a_damaged_index_is_refused(folder, tmp_path, copy_file):
    [titles] = folder.rglob("titles.npy")
    with holding(titles, flipped(titles.read_bytes(), 130), 0):
        copy = shutil.copytree(folder, tmp_path / "copy", copy_function=copy_file)
    os.utime(copy / "manifest.json", (2**32, 2**32))
    for _ in range(2):
        with pytest.raises(StoreError, match=r"titles\.npy"):
            open_stored(copy)


def test_a_build_is_never_read_whole_and_a_copy_only_once(folder, tmp_path, monkeypatch):
    read, checksum_of = [], checksums.checksum_of
    monkeypatch.setattr(checksums, "checksum_of", lambda path: read.append(path) or checksum_of(path))
    files = open_stored(folder.rename(tmp_path / "moved")).manifest.files
    assert not read
    copy = shutil.copytree(tmp_path / "moved", tmp_path / "copy")
    for _ in range(3):
        open_stored(copy)
    assert len(read) == len(files)


def test_reading_writes_nothing_to_an_index(folder, tmp_path):
    def times():
        return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in copy.rglob("*")}

    copy = shutil.copytree(folder, tmp_path / "copy")
    os.utime(copy / "manifest.json", (0, 0))
    before = times()
    read_everything(copy)
    assert times() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets no mapped file be cut")
def test_a_mapped_file_that_stays_cut_ends_a_command_with_a_message(folder):
    script = """if True:
        import sys, pathlib, boun_ti.index.storage.arrays as arrays
        build, arrays.COPY_SECONDS = next(pathlib.Path(sys.argv[1]).glob("build-*")), 0
        lengths = arrays.load_array(build, "lengths", "uint32")
        arrays.outlast_copies()
        (build / "lengths.npy").write_bytes(b"")
        lengths.sum()"""
    ended = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True, check=False)
    assert (ended.returncode, "cut short while in use" in ended.stderr) == (1, True)


def test_an_index_with_a_damaged_manifest_can_be_built_again(folder):
    (folder / "manifest.json").write_bytes(b"\0\0")
    assert len(index_of(RIVER, folder, overwrite=True)) == 5


def test_a_newer_version_is_refused(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"version": manifest["version"] + 1}))
    with pytest.raises(StoreError, match=r"built by a newer boun-ti.*Upgrade"):
        open_stored(folder)
