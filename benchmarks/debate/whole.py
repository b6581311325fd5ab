"""Times the whole way from a file of posts to titles, in this process and as a command, beside the script."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
import psutil

import boun_ti
from benchmarks.debate.inputs import WINDOW
from benchmarks.debate.peers import Peers
from benchmarks.debate.script import rank_file
from benchmarks.folders import PROJECT
from benchmarks.timing import Timed, best_time, report

# The script's regular expressions cut a few words otherwise than our tokenizer does.
SAME_TITLES, SCORE_GAP = 0.95, 0.02


@dataclass(frozen=True)
class Whole:
    index: Path
    peers: Path
    debate: Path
    threads: int

    def timeline(self, method: str | None, debate: Path | None = None) -> Timed[pl.DataFrame]:
        index = boun_ti.open_index(self.index)

        def rank() -> pl.DataFrame:
            return index.timeline(debate or self.debate, WINDOW, method=method, threads=self.threads).to_polars()

        return best_time(rank, repeats=5, patience=10)

    def in_process(self, at_size: bool) -> tuple[float, float]:
        """Return our seconds and the script's."""
        peers = Peers(self.peers, self.threads).warm("by_article")
        script = best_time(partial(rank_file, peers, self.debate), patience=15)
        cosine, paper, default = self.timeline("cosine"), self.timeline("paper"), self.timeline(None)
        same = agreement(cosine.answer, script.answer)
        for name, ours, target in ("cosine", cosine, 7), ("the default ranking", default, 3.5):
            ratio = script.seconds / ours.seconds
            note = f"{ours.seconds:.3g} s; {script.cpu_seconds / ours.cpu_seconds:.3g} × in processor time"
            report(f"index.timeline, {name}", ratio, "×", at_least=target if at_size else None, note=note)
        report("  the scikit-learn script", script.seconds, "s", note=f"{same:.1%} of its titles are those of cosine")
        synonyms = "with" if boun_ti.open_index(self.index).info()["wordnet"] else "without"
        note = f"{paper.seconds:.3g} s, {synonyms} WordNet"
        report("method paper, in times of cosine", paper.seconds / cosine.seconds, "×", at_most=2, note=note)
        return cosine.seconds, script.seconds

    def as_commands(self, at_size: bool) -> None:
        script = [sys.executable, "-m", "benchmarks.debate.script", self.peers, self.debate, str(self.threads)]
        Peers(self.peers, self.threads).warm("by_article")
        theirs = best_time(partial(_run, script), patience=15).seconds
        for method, target in ("cosine", 5 if at_size else None), ("default", None):
            ours = best_time(partial(_run, self._command(method)), repeats=5, patience=10).seconds
            report(
                f"boun-ti topics, {method}, whole process", theirs / ours, "×", at_least=target, note=f"{ours:.3g} s"
            )
        report("  the scikit-learn script", theirs, "s")
        peak = max(_peak_private_bytes(self._command(method)) for method in ("cosine", "paper", "default"))
        report("memory beyond mapped pages, any method", peak / 1e9, "GB", at_most=1)

    def with_cold_cache(self) -> None:
        """Call it while no process has the index open, since mapped pages stay cached."""
        if not hasattr(os, "posix_fadvise"):
            return
        _run(self._command("cosine"))
        for path in filter(Path.is_file, self.index.rglob("*")):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        seconds = best_time(partial(_run, self._command("cosine")), repeats=1).seconds
        report("boun-ti topics, cosine, the index not cached", seconds, "s")

    def _command(self, method: str) -> list[str | Path]:
        options = ["--window", WINDOW, "--method", method, "--threads", str(self.threads), "--format", "csv"]
        return [sys.executable, "-m", "boun_ti", "topics", self.debate, "--index", self.index, *options]


def compare_opening(index: Path, sample: Path) -> None:
    rounds = [
        [best_time(partial(boun_ti.open_index, path), repeats=20).seconds for path in (index, sample)]
        for _ in range(20)
    ]
    large, small = map(min, zip(*rounds, strict=True))
    note = f"{1e3 * large:.3g} ms and {1e3 * small:.3g} ms"
    report("open_index, in times of the sample's", round(large / small, 1), "×", at_most=1, note=note)


def agreement(ours: pl.DataFrame, theirs: pl.DataFrame) -> float:
    assert len(ours) == len(theirs)
    gap = (ours["score"] - theirs["score"]).abs().max()
    windows = pl.col("window_start").rank("dense")
    same = len(ours.select(windows, "title").join(theirs.select(windows, "title"), ["window_start", "title"])) / len(
        ours
    )
    assert same >= SAME_TITLES and gap <= SCORE_GAP, f"{same:.1%} of titles agree, and scores differ by up to {gap}"
    return same


def _run(command: list[str | Path]) -> None:
    done = subprocess.run(command, capture_output=True, cwd=PROJECT)
    assert done.returncode == 0 and done.stdout, done.stderr.decode()


def _peak_private_bytes(command: list[str | Path]) -> int:
    """Where the system does not tell mapped pages apart, they count too."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_info()
            peak = max(peak, memory.rss - getattr(memory, "shared", 0))
        time.sleep(0.002)
    assert process.returncode == 0
    return peak
