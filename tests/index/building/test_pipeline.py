"""Nothing is lost: not to a mistaken folder, a second build, an error, a kill or a full disk."""

import gc
import pickle
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from boun_ti.errors import InputError, StoreError
from boun_ti.index.build import pipeline
from boun_ti.index.build.pipeline import BuildOptions, build, build_from_shards
from boun_ti.index.fulltext import partition_writer
from boun_ti.index.names import writing
from boun_ti.index.reader import open_stored
from boun_ti.index.storage.folder import claimed
from boun_ti.text.strings import Strings
from tests.index.wikis import RIVER, SITE, Page, Shard, index_of, shards_of

OLD = [Page("Heron", "A heron wades."), Page("Newt", "A newt swims.")]
REPLACE = BuildOptions(overwrite=True, threads=1)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def names_in(folder):
    return sorted(path.name.split("-")[0] for path in folder.iterdir())


@pytest.fixture
def old(tmp_path):
    return build_from_shards(SITE, shards_of(OLD), tmp_path / "index", BuildOptions())


def answers_as_before(folder):
    index = open_stored(folder)
    index.verify()
    return index.titles.tolist() == ["Heron", "Newt"]


def test_an_index_is_replaced_only_when_asked(old):
    with pytest.raises(StoreError, match="--overwrite"):
        index_of(RIVER, old)
    assert answers_as_before(old)
    (old / "notes.txt").write_text("mine")
    assert len(index_of(RIVER, old, overwrite=True)) == 5
    assert names_in(old) == ["build", "manifest.json", "notes.txt"]


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_folder_of_other_files_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"format": "mine"}')
    for out, cause in (tmp_path, "is not an index"), (tmp_path / name, "is a file"):
        with pytest.raises(StoreError, match=cause):
            index_of(RIVER, out, overwrite=True)
    assert names_in(tmp_path) == [name]
    assert (tmp_path / name).read_text() == '{"format": "mine"}'


@pytest.mark.parametrize("names", [["unfinished-build/a.txt"], ["build-0123456789ab/a.js", "manifest.json"]])
def test_a_users_folder_is_not_taken_for_a_builds_by_its_name(tmp_path, names):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("{}")
    with pytest.raises(StoreError):
        index_of(RIVER, tmp_path, overwrite=True)
    assert all((tmp_path / name).read_text() == "{}" for name in names)


@posix_only
def test_the_folder_may_be_a_link_but_may_not_lie_under_a_file(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "disk" / "index")
    assert index_of(RIVER, tmp_path / "link").folder == (tmp_path / "disk" / "index").resolve()
    with pytest.raises(StoreError, match="cannot be written"):
        index_of(RIVER, tmp_path / "link" / "manifest.json" / "index")


def test_two_builds_cannot_write_one_folder(tmp_path):
    with claimed(tmp_path, overwrite=False):
        for _ in range(2):
            with pytest.raises(StoreError, match="another build is writing"):
                index_of(RIVER, tmp_path)
    assert len(index_of(RIVER, tmp_path)) == 5


def test_an_open_index_keeps_answering_while_others_replace_it(old):
    reader = open_stored(old)
    for _ in range(2):
        build_from_shards(SITE, shards_of(RIVER), old, REPLACE)
    for index in reader, pickle.loads(pickle.dumps(reader)):
        assert index.passages.tokens([1]).terms(0) == ["a", "newt", "swims"]
        assert index.fulltext.matching(index.vocabulary.find(Strings.of(["newt"])), [0, 1]).tolist() == [False, True]
    assert names_in(old) == ["build", "build", "manifest.json"]
    del reader, index
    gc.collect()
    build_from_shards(SITE, shards_of(RIVER), old, REPLACE)
    assert names_in(old) == ["build", "manifest.json"]


def test_without_a_folder_the_index_is_the_default_one(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    with pytest.raises(StoreError, match="boun-ti index --wiki simplewiki"):
        open_stored()
    build_from_shards(SITE, shards_of(RIVER), None, BuildOptions())
    assert open_stored().folder == (tmp_path / "data" / "index").resolve()


def test_a_wrong_language_is_refused_before_any_download():
    with pytest.raises(InputError, match="not a language code"):
        BuildOptions(wiki="itwiki", language="Italian")


def test_a_build_needs_a_source(tmp_path):
    with pytest.raises(InputError, match="--wiki=simplewiki"):
        build([], tmp_path, BuildOptions())


@dataclass(frozen=True)
class Logged(Shard):
    """Notes each reading in `log`. While `log`.fail or `log`.stall exists, the last shard does as they say."""

    log: str = ""

    def read(self, site):
        with Path(self.log).open("a") as file:
            file.write(self.pages[0].title + "\n")
        if self.pages[-1] == RIVER[-1] and Path(self.log + ".fail").exists():
            raise InputError("pages.xml is cut off.")
        while self.pages[-1] == RIVER[-1] and Path(self.log + ".stall").exists():
            time.sleep(0.02)
            yield from Shard((RIVER[-1],)).read(site)
        yield from super().read(site)


def logged_shards(log):
    return [Logged(shard.pages, log=str(log)) for shard in shards_of(RIVER)]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def goes_on(folder, log):
    """Run the build again. Return the first title of each shard that had to be read."""
    log.write_text("")
    index = open_stored(build_from_shards(SITE, logged_shards(log), folder, REPLACE))
    assert index.fingerprint == index_of(RIVER, log.parent / "at-one-go").fingerprint
    assert names_in(folder) == ["build", "manifest.json"]
    return log.read_text().splitlines()


def test_a_failed_build_goes_on_from_the_parts_that_are_still_sound(old, tmp_path):
    (tmp_path / "log.fail").touch()
    with pytest.raises(InputError, match="cut off"):
        build_from_shards(SITE, logged_shards(tmp_path / "log"), old, REPLACE)
    assert answers_as_before(old)
    part = next(path for path in old.glob("unfinished-build/shards/*/0") if b"Otter" in path.read_bytes())
    part.write_bytes(part.read_bytes().replace(b"Otter", b"Utter"))
    (tmp_path / "log.fail").unlink()
    assert goes_on(old, tmp_path / "log") == ["Otter", "EEL"]


@pytest.mark.parametrize(("change", "shards_left"), [(None, 0), ("draft", 3), ("sources", 3)])
def test_a_kept_merge_takes_the_place_of_the_parts_while_it_is_sound(old, tmp_path, change, shards_left):
    def fail(draft, *_):
        (draft.folder / "left-behind").mkdir()
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pipeline, "_manifest", fail)
        build_from_shards(SITE, logged_shards(tmp_path / "log")[change == "sources" :], old, REPLACE)
    assert names_in(old / "unfinished-build") == ["draft", "merged.json"]
    if change == "draft":
        titles = old / "unfinished-build/draft/titles.npy"
        titles.write_bytes(titles.read_bytes().replace(b"Otter", b"Utter"))
    assert len(goes_on(old, tmp_path / "log")) == shards_left
    assert not list(old.rglob("left-behind"))


def test_an_unfinished_build_is_no_index(tmp_path):
    (tmp_path / "log.fail").touch()
    with pytest.raises(InputError):
        build_from_shards(SITE, logged_shards(tmp_path / "log"), tmp_path / "index", REPLACE)
    with pytest.raises(StoreError, match="unfinished build"):
        open_stored(tmp_path / "index")


@posix_only
@pytest.mark.parametrize("blow", ["SIGKILL", "SIGINT"])
def test_a_killed_or_interrupted_build_goes_on(old, tmp_path, blow):
    (tmp_path / "log.stall").touch()
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from tests.index.building.test_pipeline import *;"
        "build_from_shards(SITE, logged_shards(sys.argv[1]), sys.argv[2], BuildOptions(overwrite=True, threads=2))"
    )
    command, root = [sys.executable, "-c", code, tmp_path / "log", old], Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: len(list(old.glob("unfinished-build/shards/*"))) == 2)
            process.send_signal(getattr(signal, blow))
            assert process.wait(30) == -getattr(signal, blow)
        finally:
            process.kill()
    assert answers_as_before(old)
    (tmp_path / "log.stall").unlink()
    assert goes_on(old, tmp_path / "log") == ["EEL"]


@posix_only
@pytest.mark.parametrize(
    ("module", "step", "room", "shards_left"),
    [
        (pipeline.ShardStore, "tokenize", 1000, 3),
        (pipeline, "merge", 100, 0),
        (pipeline, "merge", 2000, 0),
        (partition_writer, "_index_articles", 0, 0),
        (partition_writer, "_index_articles", 450, 0),
        (pipeline, "write_all_bounds", 100, 0),
        (writing, "write_names", 100, 0),
        (pipeline, "publish", 1000, 0),
    ],
)
def test_a_full_disk_loses_nothing(old, tmp_path, module, step, room, shards_left):
    import resource

    limits, work = resource.getrlimit(resource.RLIMIT_FSIZE), getattr(module, step)

    def with_little_room(*arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            return work(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(StoreError, match="Make room"):
        patch.setattr(module, step, with_little_room)
        build_from_shards(SITE, logged_shards(tmp_path / "log"), old, REPLACE)
    assert answers_as_before(old)
    assert len(goes_on(old, tmp_path / "log")) == shards_left
