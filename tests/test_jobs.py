import os
import socket
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from boun_ti import jobs
from boun_ti.errors import ClusterError, InputError
from boun_ti.index.build.pipeline import BuildOptions, build_from_shards
from boun_ti.index.reader import open_stored
from boun_ti.jobs import Workers, stop_if_abandoned
from boun_ti.text.strings import Strings
from tests.index.wikis import RIVER, SITE, Shard, index_of, shards_of


@pytest.mark.parametrize("threads", [1, 3])
def test_results_come_in_order_and_jobs_are_taken_as_needed(threads):
    jobs = iter(range(20))
    with Workers(threads) as workers:
        results = workers.map(lambda job: time.sleep(0.002 * (job % 3)) or job * job, jobs)
        assert [next(results) for _ in range(6)] == [0, 1, 4, 9, 16, 25]
    assert next(jobs) <= 6 + threads + 1


def test_an_error_stops_the_jobs_in_progress():
    started, ran_out = threading.Event(), []

    def work(job):
        if job == 0:
            started.wait()
            raise InputError("bad")
        started.set()
        for _ in range(1000):
            stop_if_abandoned()
            time.sleep(0.01)
        ran_out.append(job)

    with pytest.raises(InputError), Workers(2) as workers:
        list(workers.map(work, range(5)))
    assert not ran_out


@pytest.fixture(scope="module")
def dask():
    distributed = pytest.importorskip("distributed")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[1])
        with distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address=None,
            silence_logs="CRITICAL",
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as running:
            yield running


@dataclass(frozen=True)
class Deadly(Shard):
    """Kills the first worker that reads it, in the middle of the job."""

    grave: str = ""

    def read(self, site):
        yield from super().read(site)
        if not Path(self.grave).exists():
            Path(self.grave).write_text(str(os.getpid()))
            os.kill(os.getpid(), 9)


def test_a_dask_build_equals_a_local_one_though_a_worker_is_killed(dask, tmp_path):
    shards = shards_of(RIVER)
    shards[1] = Deadly(shards[1].pages, grave=str(tmp_path / "grave"))
    index = open_stored(
        build_from_shards(SITE, shards, tmp_path / "dask", BuildOptions(scheduler=dask.scheduler_address))
    )
    assert int((tmp_path / "grave").read_text()) != os.getpid()
    assert index.fingerprint == index_of(RIVER, tmp_path / "local").fingerprint
    fish = index.vocabulary.find(Strings.of(["fish"]))
    assert index.fulltext.matching(fish, range(5)).tolist() == [True, True, True, False, False]


def test_an_error_on_a_worker_comes_back_as_it_is(dask):
    with pytest.raises(InputError, match="--threads"), Workers(scheduler=dask.scheduler_address) as workers:
        list(workers.map(lambda threads: BuildOptions(threads=threads), [1, 0]))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(jobs, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match="no Dask scheduler answers at tcp://127"):
            Workers(scheduler=f"tcp://127.0.0.1:{unheard.getsockname()[1]}")


@pytest.mark.parametrize("shown", ["--explain", "--assignments"])
def test_topics_of_files_read_on_dask_equal_local_ones(dask, town, tmp_path, command, shown):
    header, *lines = (town / "posts.csv").read_text().splitlines(keepends=True)
    for part in range(3):
        (tmp_path / f"{part}.csv").write_text(header + "".join(lines[part::3]) + "99,2026-03-10T19:00:00Z,north,\n")
    arguments = "topics", tmp_path, "--index", town / "wiki", "--window", "5m", "--by", "district", shown
    status, output, notes = command(*arguments, "--scheduler", dask.scheduler_address)
    assert "Flood" in output
    assert "Read 35 records, used 32" in notes
    assert (status, output, notes) == command(*arguments)
