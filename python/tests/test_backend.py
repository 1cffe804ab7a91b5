"""--backend mine.py"""

from __future__ import annotations

import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from conftest import Program
from cvparity._program import PROGRAM

SMALL = "count_non_zero/type=u8/rows=9/cols=7"
COUNT = "def count_non_zero(src, count):\n    count[...] = np.count_nonzero(src)\n"
KNN = "knn/type=u8/norm=l1/len=4/nq=3/nt=9"


def test_every_drill_and_layout_passes(program: Program) -> None:
    drills = f"{SMALL}/drill=sequence,refusals,threads,repeats,refill"
    ended = program.check(COUNT, drills, f"{SMALL}/layout=pitched,roi", "count_non_zero/rows=0/cols=0,5")
    assert (ended.code, ended.verdicts) == (0, ["pass"] * 9), ended.text


def test_views_have_real_strides_and_inputs_are_locked(program: Program) -> None:
    source = """
        def flip(src, dst):
            assert src.shape == (5, 7, 3) and src.dtype == np.uint16
            assert src.strides[0] > 42 and src.strides[1:] == (6, 2)
            assert dst.flags.writeable and not src.flags.writeable
            dst[...] = src[:, ::-1]
    """
    assert program.check(source, "flip/type=u16/cn=3/rows=5/cols=7/layout=roi").verdicts == ["pass"]


@pytest.mark.parametrize(
    ("body", "verdict", "detail"),
    [
        ("count[...] = np.count_nonzero(src) + 1", "fail", "count"),
        ("return np.count_nonzero(src)", "fail", "nothing was written to count"),
        ("src[0, 0] = 1", "fail", "read-only"),
        ("ctypes.memset(count.ctypes.data - 1, 0, 9); count[...] = np.count_nonzero(src)", "fail", "count"),
        ("helper()", "fail", "ZeroDivisionError: division by zero; at mine.py:4 in helper: `return 1 / 0`, from mine"),
        ("sys.exit(0)", "fail", "SystemExit"),
        ("os._exit(0)", "crash", "exited with code 0"),
        ("ctypes.string_at(8)", "crash", "signal 11"),
        ("time.sleep(600)", "timeout", "no answer"),
        ("raise NotImplementedError('not today')", "unsupported", "not today"),
    ],
)
def test_a_mistake_gets_its_verdict(program: Program, body: str, verdict: str, detail: str) -> None:
    source = (
        f"import ctypes, os, sys, time\ndef helper():\n    return 1 / 0\ndef count_non_zero(src, count):\n    {body}"
    )
    ended = program.check(source, SMALL, "--shrink=0", *(["--timeout=1"] if verdict == "timeout" else []))
    assert ended.code != 0
    assert ended.verdicts == [verdict]
    assert detail in ended.rows[0]["detail"]


def test_a_long_error_is_shown_whole(program: Program) -> None:
    ended = program.check("def count_non_zero(src, count):\n    raise OSError('é' * 999 + 'end')", SMALL, "--shrink=0")
    assert "Traceback (most recent call last)" in ended.text
    assert "é" * 999 + "end" in ended.text


def test_a_fault_is_shrunk(program: Program) -> None:
    source = "def transpose(src, dst):\n    dst[...] = src.swapaxes(0, 1) + (src.shape[0] > 2)"
    assert "smallest: transpose/type=u8/cn=1/rows=3/cols=1\n" in program.check(source, "transpose/rows=9/cols=4").text


def test_shrinking_keeps_its_worker(program: Program) -> None:
    source = "print('loaded')\ndef transpose(src, dst):\n    dst[:32] = src.swapaxes(0, 1)[:32]"
    text = program.check(source, "transpose/rows=50/cols=70").text
    assert "smallest: transpose/type=u8/cn=1/rows=1/cols=33\n" in text
    repeats = re.search(r"alone, it failed in \d+ of (\d+) runs", text)
    assert repeats
    assert text.count("loaded") - int(repeats[1]) <= 5  # each repeat is meant to have a fresh worker


def test_shrinking_is_not_misled_by_a_spoilt_worker(program: Program) -> None:
    source = """
        is_spoilt = False
        def transpose(src, dst):
            global is_spoilt
            is_spoilt |= len(src) > 2
            dst[...] = src.swapaxes(0, 1) + is_spoilt
    """
    assert "smallest: transpose/type=u8/cn=1/rows=3/cols=1\n" in program.check(source, "transpose/rows=9/cols=4").text


def test_a_mistyped_routine_is_named(program: Program) -> None:
    text = program.check(COUNT + "def tranpose(src, dst): pass\ndef flip_rows(): pass", SMALL).text
    assert "tranpose is no routine, and is left out (did you mean 'transpose'?)" in text
    assert "flip_rows" not in text


def test_threads_find_shared_state(program: Program) -> None:
    source = """
        import time
        latest = None
        def count_non_zero(src, count):
            global latest
            latest = np.count_nonzero(src)
            time.sleep(0.01)
            count[...] = latest
    """
    ended = program.check(source, "count_non_zero/rows=90/cols=70/drill=none,threads", "--shrink=0")
    assert ended.verdicts == ["pass", "fail"]


@pytest.mark.parametrize(
    ("case", "missing"),
    [
        (f"{KNN}/k=3", "k"),
        (f"{KNN}/mask=random", "mask"),
        (f"{KNN}/images=2", "trains"),
        (f"{KNN}/with_image=1", "image"),
        (f"{KNN}/mask=empty", None),
        (KNN, None),
    ],
)
def test_what_is_not_named_is_unsupported(program: Program, case: str, missing: str | None) -> None:
    source = """
        def knn(query, train, norm, index, distance):
            assert norm == "l1"
            pairs = np.abs(query[:, None].astype(int) - train).sum(axis=2)
            index[...] = np.argsort(pairs, axis=1, kind="stable")[:, :2]
            distance[...] = np.take_along_axis(pairs, index, axis=1)
    """
    (row,) = program.check(source, case).rows
    assert row["verdict"] == ("unsupported" if missing else "pass")
    assert not missing or f"does not take `{missing}`" in row["detail"]


def test_tunables_make_variants(program: Program) -> None:
    source = """
        def count_non_zero(src, count, STEP, HOW="unset"):
            assert HOW == "rows"
            count[...] = np.count_nonzero(src[::STEP])
    """
    ended = program.check(source, SMALL, "--define=STEP=1,2", "--define=HOW=rows", "--shrink=0")
    verdicts = {row["variant"]: row["verdict"] for row in ended.rows}
    assert verdicts == {"auto": "pass", "STEP=1+HOW=rows": "pass", "STEP=2+HOW=rows": "fail"}


@pytest.mark.parametrize(
    ("source", "words", "cause"),
    [
        ("def count_non_zero(source, count): pass", [], "takes 'source'"),
        ("def count_non_zero(src, cuont): pass", [], "did you mean 'count'"),
        ("def count_nonzero(src, count): pass", [], "no function is named after a routine"),
        ("from numpy import flip, sum", [], "no function is named after a routine"),
        ("def count_non_zero(src count): pass", [], "(mine.py, line 2)"),
        ("def count_non_zero(src): return 1", [], "takes no output"),
        ("import not_installed", [], "No module named 'not_installed'"),
        (COUNT + "TENSORS = 'cuda'", [], "must be one of numpy, torch"),
        (COUNT, ["--define=TILE=1"], "--define TILE: no function has"),
        (COUNT, ["--define=src=1"], "own names"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(program: Program, source: str, words: list[str], cause: str) -> None:
    ended = program.check(source, SMALL, *words)
    assert ended.code == 2
    assert cause in ended.text


def test_files_are_read_as_python_reads_them(program: Program) -> None:
    (program.folder / "my kernels").mkdir()
    program.write("counter = np.count_nonzero", "my kernels/beside.py")
    source = "\ufefffrom beside import counter\r\ndef count_non_zero(src, count):\r\n\tcount[...] = counter(src)\r\n"
    (program.folder / "my kernels/json.py").write_bytes(source.encode())
    assert program("check", SMALL, "--backend=my kernels/json.py", "--out=out").verdicts == ["pass"]


def test_other_commands_take_python_files(program: Program) -> None:
    program.write(COUNT)
    program.write(COUNT.replace("(src)", "(src) + 1"), "other.py")
    assert "count_non_zero" in program("info", "--backend=mine.py").text

    np.save(program.folder / "a.npy", np.eye(3, dtype=np.uint8))
    assert program("run", "count_non_zero", "src=a.npy", "--backend=mine.py", "--out=ran").code == 0
    assert np.load(program.folder / "ran/count.npy").item() == 3

    rows = program("bench", SMALL, "--backend=ref", "--against=mine.py,other.py", "--seconds=0.01", "--out=out").rows
    assert {row["backend"]: row["verdict"] for row in rows} == {"ref": "pass", "mine": "pass", "other": "fail"}


def test_the_interpreter_comes_from_path(program: Program, tmp_path: Path) -> None:
    del program.environment["CVPARITY_PYTHON"]
    program.environment["PATH"] = str(tmp_path)
    assert "cannot start python3" in program.check(COUNT, SMALL).text

    program.environment["PATH"] = str(Path(sys.executable).parent)
    assert program.check(f"import sys\nassert sys.prefix == {sys.prefix!r}\n{COUNT}", SMALL).verdicts == ["pass"]

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    program.environment["PATH"] = str(tmp_path / "bare/bin")
    assert "has no NumPy" in program.check(COUNT, SMALL).text


def test_an_interrupt_ends_the_run_in_good_order(program: Program) -> None:
    program.write("import time\ndef count_non_zero(src, count):\n    print('called')\n    time.sleep(600)")
    words = [PROGRAM, "check", SMALL, "--backend=mine.py"]
    with subprocess.Popen(
        words, cwd=program.folder, env=program.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as running:
        assert running.stdout
        assert "called\n" in running.stdout
        running.send_signal(signal.SIGTERM)
        assert "Traceback" not in running.stdout.read()
    assert running.returncode == 3
