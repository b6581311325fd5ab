"""Input past a stated limit is refused before it is held."""

import gzip
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from boun_ti.posts.formats import workbooks

MEGABYTE = 1 << 20
READ_AND_MEASURE = """
import sys
from pathlib import Path
from boun_ti.errors import InputError
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import read_posts
from boun_ti.posts.windows import plan_windows

options = ReadOptions(window="10000s", step="1s")
for path in sys.argv[1:]:
    try:
        for batch in read_posts(path, options, Account()):
            plan_windows(batch.times, None, options)
        print("accepted")
    except InputError as error:
        print(error)
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def endless(start, filler):
    """Two gigabytes, once unpacked."""
    return gzip.compress(start) + gzip.compress(filler * (MEGABYTE // len(filler))) * 2_048


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_each_limit_is_refused_within_a_memory_cap(saved):
    cases = [
        (endless(b"", b"a"), "more than 16 MB"),
        (endless(b'{"text": "a"}\n{"text": "', b"a"), "more than 16 MB"),
        (endless(b'[{"text": "', b"a"), "more than 16 MB"),
        (endless(b'[{"a": [', b"1,"), "more than 16 MB"),
        (endless(b"date,text\n2012-10-25,", b'"'), "more than 16 MB"),
        (endless(b"", b"["), "1,000 levels"),
        (b'{"text": "a"}\n{"a": ' + b"[" * MEGABYTE + b"]" * MEGABYTE + b"}\n", "1,000 levels"),
        (b"{%s}\n" % b",".join(b'"%d text": 1' % name for name in range(20_000)), "16,384 fields"),
        (b"date,text" + b",a" * 20_000 + b"\n", "16,384 columns"),
        (b"date,text\n" + b"".join(b"%d,a\n" % (10**9 + n * 10**5) for n in range(30_000)), "1,000,000 windows"),
    ]
    paths = [saved(content, str(number)) for number, (content, _) in enumerate(cases)]
    run = subprocess.run([sys.executable, "-c", READ_AND_MEASURE, *paths], capture_output=True, text=True, check=True)
    *messages, peak_kilobytes = run.stdout.splitlines()
    assert [(cause, cause in message) for (_, cause), message in zip(cases, messages, strict=True)] == [
        (cause, True) for _, cause in cases
    ]
    assert int(peak_kilobytes) < 800_000


def test_input_just_within_the_limits_is_read(saved, read):
    deep = b'{"text": "one", "a": ' + b"[" * 900 + b"]" * 900 + b"}\n"
    long = b'{"text": "two", "a": "' + b"a" * (15 * MEGABYTE) + b'"}\n'
    assert read(saved(deep + long)).texts == ["one", "two"]


@pytest.mark.parametrize("cell", ["XFD1048576", "T1048576"])
def test_a_stray_cell_far_from_a_table_is_refused_before_the_sheet_is_held(cell, tmp_path, refusal):
    with xlsxwriter.Workbook(tmp_path / "posts.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "one"])
        sheet.write(cell, "x")
    assert f"stray cell far from its table, at {cell}" in refusal(tmp_path / "posts.xlsx")


def test_a_far_cell_that_is_only_formatted_does_no_harm(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "posts.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "one"])
        sheet.write_blank("XFD1048576", None, workbook.add_format({"bold": True}))
    assert read(tmp_path / "posts.xlsx").texts == ["one"]


def test_a_workbook_is_judged_by_its_unpacked_size(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_BYTES", MEGABYTE)
    with zipfile.ZipFile(tmp_path / "posts.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2 * MEGABYTE)
    assert "Save it as CSV" in refusal(tmp_path / "posts.xlsx")
