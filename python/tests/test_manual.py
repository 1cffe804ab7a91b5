"""The manual's Python examples, as they are printed."""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

import cvparity
from conftest import Program


def blocks_of(page: Path) -> list[str]:
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)


def test_no_other_page_has_python(root: Path) -> None:
    pages = [root / "README.md", *(root / "docs").rglob("*.md")]
    assert {page.name for page in pages if blocks_of(page)} == {"python.md", "pairs.md", "matching.md"}


def test_the_guides_examples_run(program: Program, root: Path) -> None:
    """A block that begins with a file's name is saved; the others run as one script, as in a notebook."""
    script = ""
    for block in blocks_of(root / "docs/python.md"):
        named = re.match(r"# (\w+\.py)\n", block)
        if named:
            (program.folder / named[1]).write_text(block)
        else:
            script += block
    assert "cvparity.knn" in script
    subprocess.run([sys.executable, "-c", script], cwd=program.folder, check=True)
    subprocess.run([sys.executable, "-m", "pytest", "-q", "test_mine.py"], cwd=program.folder, check=True)
    assert program("check", "count_non_zero/type=u8/rows=9/cols=7", "--backend=mine.py").code == 0


def test_three_orders_of_the_same_rows_match_whole(root: Path) -> None:
    (block,) = blocks_of(root / "docs/routines/pairs.md")
    rows = np.random.default_rng(0).random((20, 32), np.float32)
    names = {"cvparity": cvparity, "a": rows, "b": rows[::-1], "c": np.roll(rows, 3, axis=0)}
    exec(block, names)
    assert np.shape(names["matches"]) == (3 * len(rows), 3)


def test_descriptors_of_hloc_become_rows(program: Program, root: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (block,) = blocks_of(root / "docs/routines/matching.md")
    monkeypatch.chdir(program.folder)
    with h5py.File("features.h5", "w") as features:
        features["query.jpg/descriptors"] = np.random.default_rng(0).random((256, 7)).astype(np.float16)
    exec(block, {"numpy": np, "h5py": h5py})
    assert program("run", "match", "query=query.npy", "train=query.npy", "--backend=ref", "--out=d").code == 0
    assert np.load("d/index.npy").ravel().tolist() == list(range(7))


def test_the_cost_of_a_call_is_measured(root: Path) -> None:
    command = [sys.executable, root / "python/benchmarks/call_cost.py", "numpy"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"^numpy +(\w+)(?: +[-+]?[\d.]+){4}$", table, re.MULTILINE) == ["flip", "knn"]
