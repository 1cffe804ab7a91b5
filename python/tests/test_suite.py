"""cvparity.check and cvparity.bench, and the command."""

from __future__ import annotations

import functools
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import cvparity

SMALL = "count_non_zero/type=u8/rows=9/cols=7"
BIAS = 0
LOCK = threading.Lock()


@pytest.fixture(autouse=True)
def keep_failed_runs_here(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


def counting(src: Any, count: Any, STEP: int = 1) -> None:
    count[...] = np.count_nonzero(src[::STEP]) + BIAS


def locking(src: Any, count: Any) -> None:
    with LOCK:
        counting(src, count)


def test_functions_of_every_kind_are_checked(tmp_path: Path) -> None:
    counter = np.count_nonzero
    for function in (counting, locking, functools.partial(counting), lambda src, count: count.fill(counter(src))):
        assert [result.verdict for result in cvparity.check(function, SMALL)] == ["pass"]
    assert list(tmp_path.iterdir()) == []


def test_a_failure_can_be_repeated(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys.modules[__name__], "BIAS", 1)
    with pytest.raises(cvparity.CheckFailedError, match="fail: count_non_zero") as raised:
        cvparity.check(counting, SMALL, shrink=0)
    assert [result.verdict for result in raised.value.results] == ["fail"]
    (repeat,) = re.findall(r"repeat: \S*cvparity (.*)", str(raised.value))
    again = subprocess.run([sys.executable, "-m", "cvparity", *repeat.split(), "--shrink=0"], cwd=raised.value.folder)
    assert again.returncode == 1


def test_the_worker_sees_changed_globals(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "tuned.py").write_text("BIAS = 0\ndef offset():\n    return BIAS\n")
    monkeypatch.syspath_prepend(tmp_path)
    tuned = __import__("tuned")

    def through_helper(src: Any, count: Any) -> None:
        count[...] = np.count_nonzero(src) + tuned.offset()

    cvparity.check(through_helper, SMALL)
    changes = [(tuned, "BIAS", 1, through_helper), (tuned, "offset", lambda: 1, through_helper)]
    wrapped = (locking, functools.partial(counting, STEP=1), functools.partial(lambda src, count: counting(src, count)))
    for module, name, value, function in changes + [(sys.modules[__name__], "BIAS", 1, each) for each in wrapped]:
        with monkeypatch.context() as patch:
            patch.setattr(module, name, value)
            with pytest.raises(cvparity.CheckFailedError, match="must be"):
                cvparity.check(function, SMALL, shrink=0, repeats=0)


def test_declining_everything_is_no_pass() -> None:
    with pytest.raises(cvparity.CheckFailedError, match="does not take `src`"):
        cvparity.check(lambda count: count.fill(0), SMALL)


def test_wrong_calls_name_their_cause() -> None:
    lock = threading.Lock()
    with pytest.raises(TypeError, match="worker process"):
        cvparity.check(lambda src, count: lock, SMALL)
    with pytest.raises(ValueError, match="routine's name"):
        cvparity.check(counting)
    with pytest.raises(ValueError, match="--levle"):
        cvparity.check(counting, SMALL, levle="full")


def test_no_device_is_told_apart(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with pytest.raises(cvparity.NoDeviceError):
        cvparity.check(counting, SMALL, tensors="dlpack")


def test_tunables_are_passed_on() -> None:
    with pytest.raises(cvparity.CheckFailedError) as raised:
        cvparity.check(counting, SMALL, define={"STEP": [1, 2]}, shrink=0)
    assert [result.variant for result in raised.value.results if result.verdict == "fail"] == ["STEP=2"]


def test_bench_times_every_combination() -> None:
    with pytest.raises(cvparity.CheckFailedError, match="STEP=2"):
        cvparity.bench(counting, SMALL, define={"STEP": [1, 2]}, seconds=0.01)


def test_bench_gives_times() -> None:
    results = cvparity.bench(counting, SMALL, against="ref", seconds=0.01)
    assert [result.backend for result in results] == ["python_counting", "ref"]
    assert all(result.median_ns for result in results)


def test_a_function_is_judged_on_the_users_file(tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", np.eye(5, dtype=np.uint8))
    results = cvparity.check(counting, "count_non_zero", f"src={tmp_path / 'a.npy'}")
    assert {result.verdict for result in results} == {"pass"}


def test_the_command_has_its_datasets(tmp_path: Path) -> None:
    command = Path(sys.executable).with_name("cvparity")
    assert (Path(cvparity.__file__).parent / "share/cvparity/datasets/must-pass/1.txt").exists()
    version = subprocess.run([command, "--version"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert version.startswith(f"cvparity {cvparity.__version__} ")


def test_the_numpy_example_passes(root: Path) -> None:
    results = cvparity.check(root / "examples/numpy_kernels.py", SMALL, "flip/cn=1,3/rows=5/cols=6/axis=x,y,both")
    assert [result.verdict for result in results] == ["pass"] * 7
