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


@pytest.mark.parametrize(("line", "offer"), [("boun-ti topics posts.csv --ti", "--timezone"), ("boun-ti ", "validate")])
def test_completing_loads_no_heavy_library(line, offer):
    """Completing a command's name loads the modules of all."""
    asking = {"_BOUN_TI_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "boun_ti"], env=os.environ | asking, capture_output=True, text=True
    )
    assert f"plain,{offer}" in done.stdout.split()
    assert " click\n" in done.stderr and "numpy" not in done.stderr and "polars" not in done.stderr
