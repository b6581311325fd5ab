import os
import subprocess
import sys

import pytest
from click.shell_completion import ShellComplete

from boun_ti.cli.main import command


def offered(line):
    *words, begun = line.split(" ")
    return [(item.type, item.value) for item in ShellComplete(command, {}, "boun-ti", "").get_completions(words, begun)]


def test_commands_flags_and_choices_are_completed():
    assert offered("sto") == [("plain", "stories")]
    assert offered("topics posts.csv --win") == [("plain", "--window")]
    assert offered("topics posts.csv --reposts o") == [("plain", "once")]


@pytest.mark.parametrize("line", ["topics ", "topics posts.csv --index ", "links posts.csv --codebook ", "index "])
def test_the_shell_is_told_to_complete_files(line):
    assert offered(line) == [("file", "")]


def test_completing_loads_no_heavy_library():
    asking = {"_BOUN_TI_COMPLETE": "bash_complete", "COMP_WORDS": "boun-ti topics posts.csv --ti", "COMP_CWORD": "3"}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "boun_ti"], env=os.environ | asking, capture_output=True, text=True
    )
    assert done.stdout.split() == ["plain,--time-column", "plain,--time-format", "plain,--timezone"]
    assert " click\n" in done.stderr and "numpy" not in done.stderr and "polars" not in done.stderr
