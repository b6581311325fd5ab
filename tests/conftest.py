import logging
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of real articles and posts, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    os.environ["NLTK_DATA"] = str(SHARED / "nltk_data")
    return SHARED


@pytest.fixture(scope="session")
def sample_index(shared, tmp_path_factory):
    """The folder of an index of the real sample. BOUN_TI_SAMPLE_INDEX names one that is already built."""
    if ready := os.environ.get("BOUN_TI_SAMPLE_INDEX"):
        return Path(ready)
    from boun_ti.index.build.pipeline import BuildOptions, build

    return build([shared / "wikipedia" / "sample"], tmp_path_factory.mktemp("sample") / "index", BuildOptions())


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """The demo's made-up files: articles.jsonl, posts.csv and the index `wiki`."""
    from boun_ti.api.demo import run_demo

    folder = tmp_path_factory.mktemp("town")
    run_demo(folder)
    return folder


@pytest.fixture
def command(capsys):
    """Runs the command in this process, and gives its status, output and notes."""
    from boun_ti.cli.main import run

    def call(*arguments):
        status = run(list(map(str, arguments)))
        return status, *capsys.readouterr()

    yield call
    log = logging.getLogger("boun_ti")
    log.handlers = []
    log.setLevel(logging.NOTSET)
