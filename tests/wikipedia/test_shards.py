import bz2
import gzip
import io
import json
import lzma
import pickle
import random
from itertools import pairwise

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.errors import InputError
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import open_stored
from boun_ti.wikipedia.dumps import bzip2, records, shards
from boun_ti.wikipedia.dumps.records import Chunk, Separator, read_batches
from boun_ti.wikipedia.dumps.shards import plan_shards
from tests.wikipedia.dumps import FOOTER, dump, header, page, pages_of, read, saved

_random = random.Random(3)
ROWS = [{"title": f"Page {n}", "text": _random.randbytes(_random.choice([5, 50, 4000])).hex()} for n in range(200)]
PAGES = [page(**row, number=number) for number, row in enumerate(ROWS)]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()


def multistream():
    parts = [header(), *("".join(PAGES[start : start + 20]) for start in range(0, len(PAGES), 20)), FOOTER]
    return b"".join(bz2.compress(part.encode()) for part in parts)


def parquet():
    file = io.BytesIO()
    pl.DataFrame(ROWS).write_parquet(file, row_group_size=30)
    return file.getvalue()


CONTENTS = {
    "plain": lambda: dump(*PAGES),
    "one stream": lambda: bz2.compress(dump(*PAGES), 1),
    "multistream": multistream,
    "gzip": lambda: gzip.compress(dump(*PAGES)),
    "lines": lambda: LINES,
    "lines in bzip2": lambda: bz2.compress(LINES, 1),
    "lines in xz": lambda: lzma.compress(LINES, preset=0),
    "array": lambda: json.dumps(ROWS, indent=1).encode(),
    "cirrus": lambda: b"".join(b'{"index":{"_id":"1"}}\n' + line for line in LINES.splitlines(keepends=True)),
    "parquet": parquet,
}


@pytest.mark.parametrize("kind", ["one stream", "multistream"])
def test_bzip2_ranges_together_give_what_the_standard_library_does(kind):
    content = CONTENTS[kind]()
    for bounds in [0, len(content)], [0, 1, 5, 120_000, len(content) - 5, len(content)]:
        own = [
            block
            for start, end in pairwise(bounds)
            for position, block in bzip2.read_blocks(io.BytesIO(content), start, end)
            if position < end
        ]
        assert b"".join(own) == bz2.decompress(content)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 70_000)
    monkeypatch.setattr(records, "BATCH_BYTES", 9_000)
    monkeypatch.setattr(records, "CHUNK_BYTES", 5_000)


@pytest.mark.parametrize("kind", CONTENTS)
def test_a_big_file_of_every_kind_is_cut_into_shards_that_give_each_page_once(tmp_path, small_shards, kind):
    site, planned = plan_shards([saved(tmp_path, CONTENTS[kind]())], None, tmp_path / "scratch")
    assert len(planned) > 5
    assert len({shard.key for shard in planned}) == len(planned)
    assert {shard.path for shard in planned} == {tmp_path / "dump.xml"}
    found = pages_of(site, pickle.loads(pickle.dumps(planned)))
    assert [{"title": one.title, "text": one.text} for one in found] == ROWS


@given(
    st.text("ab<>", max_size=40).map(str.encode),
    st.sets(st.integers(1, 39)),
    st.sampled_from([Separator(b">", 1), Separator(b"<a>", 3), Separator(b"><", 1)]),
    st.integers(1, 9),
)
def test_ranges_cut_anywhere_share_out_whole_records(content, cuts, separator, step):
    bounds = sorted({0, *(cut for cut in cuts if cut < len(content) and cut % step == 0), len(content) + 1})
    edges = sorted({*bounds, *(cut for cut in cuts if cut < len(content))})
    batches = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "BATCH_BYTES", 4)
        for start, end in pairwise(bounds):
            chunks = [Chunk(first, content[first:last]) for first, last in pairwise(edges) if first >= start]
            batches += read_batches(chunks, start, end, separator, "file")
    assert b"".join(batch.records for batch in batches) == content
    assert [batch.is_last for batch in batches] == [False] * (len(batches) - 1) + [True]
    assert all(batch.records.endswith(separator.text[: separator.cut]) for batch in batches[:-1])


@pytest.mark.parametrize("shard_bytes", [70_000, 5_000_000])
def test_a_block_mark_that_comes_by_chance_is_passed_over(tmp_path, monkeypatch, shard_bytes):
    monkeypatch.setattr(shards, "SHARD_BYTES", shard_bytes)
    real_marks = bzip2._marks

    def with_false_ones(file, position):
        for mark in real_marks(file, position):
            yield from [mark - 999, mark] if mark - 999 >= position else [mark]

    monkeypatch.setattr(bzip2, "_marks", with_false_ones)
    assert len(read(saved(tmp_path, CONTENTS["one stream"]()))) == len(ROWS)


@pytest.mark.parametrize("shard_bytes", [200_000, 5_000_000])
@pytest.mark.parametrize("kind", ["one stream", "multistream"])
def test_damage_anywhere_in_a_bzip2_file_is_found(tmp_path, monkeypatch, kind, shard_bytes):
    monkeypatch.setattr(shards, "SHARD_BYTES", shard_bytes)
    content = CONTENTS[kind]()
    marks = [mark // 8 + 2 for mark in bzip2._marks(io.BytesIO(content), 0)]
    for place in [*marks[1:6], *range(20_000, len(content), 70_000)]:
        damaged = content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :]
        with pytest.raises(InputError, match=r"dump\.xml is (damaged|cut off)"):
            read(saved(tmp_path, damaged))


def test_a_block_of_long_runs_is_read_whole():
    content = b"a" * 5_000_000 + b"b"
    [(_, block)] = bzip2.read_blocks(io.BytesIO(bz2.compress(content) + bytes(9)), 0, 1000)
    assert bytes(block) == content


def test_a_big_cut_off_file_is_refused_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_END_BYTES", 100_000)
    monkeypatch.setattr(shards, "_CHECKED_FROM", 0)
    with pytest.raises(InputError, match="is cut off"):
        plan_shards([saved(tmp_path, multistream()[:-5000])], "en")


def test_a_page_past_the_limit_is_refused(tmp_path, small_shards, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_RECORD", 1 << 20)
    with pytest.raises(InputError, match="has a page of over 1 MB"):
        read(saved(tmp_path, dump(page("Long", "word " * 300_000))))


@pytest.mark.parametrize("kind", ["plain", "gzip"])
def test_keys_last_until_the_file_changes(tmp_path, small_shards, kind):
    def keys():
        return {shard.key for shard in plan_shards([path], None, tmp_path / "scratch")[1]}

    path = saved(tmp_path, CONTENTS[kind]())
    first = keys()
    assert keys() == first
    saved(tmp_path, CONTENTS[kind]() + CONTENTS[kind]())
    assert not keys() & first
    assert len(list(tmp_path.glob("scratch/*"))) == (kind == "gzip")


def test_repacked_shards_are_read_once_each_while_the_rest_are_cut(tmp_path, small_shards, monkeypatch):
    source, keys, read_pages = saved(tmp_path, CONTENTS["gzip"]()), [], shards.Shard.read
    expected = open_stored(build([source], tmp_path / "one", BuildOptions(threads=1))).fingerprint
    monkeypatch.setattr(shards.Shard, "read", lambda shard, site: keys.append(shard.key) or read_pages(shard, site))
    assert open_stored(build([source], tmp_path / "two", BuildOptions(threads=2))).fingerprint == expected
    assert len(set(keys)) == len(keys) > 3

    saved(tmp_path, gzip.compress(dump(*PAGES[:150], page("", "Text."), *PAGES[150:])))
    with pytest.raises(InputError, match=r"dump\.xml is damaged: a page has no title"):
        build([source], tmp_path / "bad", BuildOptions(threads=2))


def test_a_file_that_changes_under_a_build_is_refused(tmp_path):
    site, planned = plan_shards([saved(tmp_path, dump(*PAGES[:2]))])
    saved(tmp_path, dump(*PAGES[:3]))
    with pytest.raises(InputError, match="changed while it was being read"):
        pages_of(site, planned)


def test_what_lies_beside_dumps_in_a_folder_is_not_taken_for_one(tmp_path):
    saved(tmp_path, bz2.compress(dump(PAGES[0])), "enwiki-multistream1.xml.bz2")
    saved(tmp_path, bz2.compress(dump(PAGES[1])), "more/enwiki-multistream2.xml.bz2")
    index = saved(tmp_path, bz2.compress(b"617:10:Page 0\n"), "enwiki-multistream-index1.txt.bz2")
    for name, content in {"SHA256SUMS": "0a  x", "_SUCCESS": "", "dumpstatus.json": "{}", "README.md": "Notes"}.items():
        saved(tmp_path, content, name)
    assert [found.title for found in read(tmp_path)] == ["Page 0", "Page 1"]
    with pytest.raises(InputError, match="there is no dump in"):
        read(index)
    saved(tmp_path, "<html>429</html>", "enwiki-multistream3.xml.bz2")
    with pytest.raises(InputError, match=r"multistream3\.xml\.bz2 is not a dump"):
        read(tmp_path)
