import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")

PROGRAM = """
import multiprocessing, sys, boun_ti

if __name__ == "__main__":
    index, texts = boun_ti.open_index(sys.argv[1]), ["The river burst its banks and flooded the streets"]
    {before}
    with multiprocessing.get_context("{method}").Pool(1) as pool:
        try:
            print(pool.apply(index.topics, [texts])[0].title)
        except boun_ti.BounTiError as error:
            print(error)
"""


@pytest.mark.parametrize(
    ("before", "method", "printed"),
    [
        ("", "fork", "Flood"),
        ("index.stories(texts * 9).to_polars()", "fork", 'get_context("spawn")'),
        ("import polars; polars.DataFrame([[2, 1]]).sort('column_0')", "fork", 'get_context("spawn")'),
        ("index.topics(texts)", "spawn", "Flood"),
    ],
)
def test_a_pool_works_or_names_the_remedy(town, tmp_path, before, method, printed):
    (tmp_path / "program.py").write_text(PROGRAM.format(before=before, method=method))
    command = [sys.executable, tmp_path / "program.py", town / "wiki"]
    assert printed in subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
