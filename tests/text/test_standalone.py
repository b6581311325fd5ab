import os
import subprocess
import sys

import numpy as np
import pytest

from boun_ti.text.standalone import standalone_kernel

KERNELS = """
import numpy as np
from factor import FACTOR
from boun_ti.text.standalone import standalone_kernel

@standalone_kernel
def scaled(values, out, shift) -> int:
    for at in range(len(values)):
        out[1, at] = FACTOR * values[at] + shift
    return out.shape[1]

@standalone_kernel
def allocating(count) -> int:
    return np.arange(count).sum()
"""
SCALE = "out = np.zeros((2, 3), np.int64); print(scaled(np.arange(2, dtype=np.uint8), out, -1), out[1].tolist())"


def run(folder, code):
    """Return what the code prints, and whether it needed Numba."""
    program = f"import sys; {code}; print('numba' in sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    output = subprocess.check_output([sys.executable, "-Bc", program], cwd=folder, env=environment, text=True)
    answer, has_numba = output.splitlines()
    return answer, has_numba == "True"


@pytest.fixture
def package(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)
    (tmp_path / "factor.py").write_text("FACTOR = 10")
    return tmp_path


def test_a_kernel_is_compiled_again_only_if_its_code_is_damaged_or_a_constant_changes(package):
    code = f"from kernels import *; {SCALE}"
    assert run(package, code) == ("3 [-1, 9, 0]", True)
    assert run(package, code) == ("3 [-1, 9, 0]", False)
    (kept,) = package.glob("__pycache__/*.kernel")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert run(package, code) == ("3 [-1, 9, 0]", True)
    (package / "factor.py").write_text("FACTOR = 20")
    assert run(package, code) == ("3 [-1, 19, 0]", True)


def test_code_is_kept_among_the_users_files_if_the_package_cannot_be_written(package):
    (package / "__pycache__").write_text("not a folder")
    assert [run(package, f"from kernels import *; {SCALE}")[1] for _ in range(2)] == [True, False]


def test_a_kernel_that_needs_numbas_runtime_runs_but_is_not_kept(package):
    assert run(package, "from kernels import *; print(allocating(5))") == ("10", True)
    assert not list(package.glob("__pycache__/*.kernel"))


def test_tokenizing_and_counting_need_numba_only_once(tmp_path):
    code = (
        "from boun_ti.text import counting, languages, strings, tokenizer; texts = strings.Strings.of(['a 北京 cat']); "
        "tokens = tokenizer.tokenize(texts, languages.language('zh')); counting.fingerprint_texts(texts, tokens); "
        "print(counting.count_terms(tokens).counts.tolist())"
    )
    first, _ = run(tmp_path, code)
    assert run(tmp_path, code) == (first, False)


def test_an_array_with_gaps_is_refused():
    with pytest.raises(ValueError, match="contiguous"):
        standalone_kernel(lambda array: None)(np.arange(4)[::2])
