"""These tests use the installed package and its program; scripts/python installs it and runs them."""

from __future__ import annotations

import csv
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from cvparity._program import PROGRAM


class Ending(NamedTuple):
    code: int
    text: str
    rows: list[dict[str, str]]

    @property
    def verdicts(self) -> list[str]:
        return [row["verdict"] for row in self.rows]


class Program:
    """Runs in the test's own folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {**os.environ, "CVPARITY_PYTHON": sys.executable}

    def write(self, source: str, name: str = "mine.py") -> None:
        (self.folder / name).write_text("import numpy as np\n" + textwrap.dedent(source))

    def __call__(self, *words: str) -> Ending:
        ended = subprocess.run(
            [PROGRAM, *words], cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )
        table = self.folder / "out" / f"{words[0]}.csv"
        rows = list(csv.DictReader(table.read_text().splitlines())) if table.exists() else []
        return Ending(ended.returncode, ended.stdout + ended.stderr, rows)

    def check(self, source: str, *words: str) -> Ending:
        self.write(source)
        return self("check", "--backend=mine.py", "--out=out", *words)


@pytest.fixture
def program(tmp_path: Path) -> Program:
    return Program(tmp_path)


@pytest.fixture
def root() -> Path:
    return Path(__file__).parents[2]
