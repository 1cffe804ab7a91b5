"""`cvparity check` and `cvparity bench` as functions, for tests."""

from __future__ import annotations

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, Union

from ._export import write_backend
from ._host.library import ROUTINES
from ._program import PROGRAM

Backend = Union[Callable[..., object], str, "os.PathLike[str]"]
Tensors = Literal["numpy", "torch", "cupy", "dlpack"]

_EXIT_FAULT, _EXIT_WRONG_CALL, _EXIT_NO_DEVICE = 1, 2, 77
_SHOWN_LINES = 40


class Result(NamedTuple):
    """A row of check.csv or bench.csv."""

    case: str
    backend: str
    variant: str
    verdict: str
    detail: str
    median_ns: float | None


class CheckFailedError(AssertionError):
    """A case failed, or none passed. The run's folder is kept, so the commands in the message repeat it."""

    def __init__(self, message: str, results: list[Result], folder: Path) -> None:
        super().__init__(message)
        self.results = results
        self.folder = folder


class NoDeviceError(RuntimeError):
    """The backend needs a CUDA device, and there is none."""


def _listed(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)


def _option_words(define: Mapping[str, object], options: Mapping[str, object]) -> list[str]:
    words = [f"--define={name}={_listed(values)}" for name, values in define.items()]
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if value is not None and value is not False:
            words.append(option if value is True else f"{option}={_listed(value)}")
    return words


def _routine_of(filters: tuple[str, ...]) -> str:
    names = {text.partition("/")[0] for text in filters if not re.match(r"[\w.]+=", text)}  # not src=FILE
    if len(names) != 1 or not names <= ROUTINES.keys():
        raise ValueError(f"a function needs filters that begin with one routine's name, such as 'knn'; got {filters}")
    return names.pop()


def _read_results(table: Path) -> list[Result]:
    if not table.exists():
        return []
    with table.open(newline="", encoding="utf-8", errors="replace") as file:
        return [
            Result(
                case=row["case"],
                backend=row["backend"],
                variant=row["variant"],
                verdict=row["verdict"],
                detail=row["detail"],
                median_ns=float(row["median_ns"]) if row.get("median_ns") else None,
            )
            for row in csv.DictReader(file)
        ]


def _abridged(text: str) -> str:
    lines = text.splitlines()
    half = _SHOWN_LINES // 2
    return "\n".join(lines if len(lines) <= _SHOWN_LINES else [*lines[:half], "...", *lines[-half:]])


def _run(command: str, words: list[str], folder: Path) -> list[Result]:
    __tracebackhide__ = True
    ended = subprocess.run(
        [PROGRAM, command, *words, f"--out={folder}"],
        env={**os.environ, "CVPARITY_PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    said = _abridged(ended.stdout)
    if ended.returncode == _EXIT_WRONG_CALL:
        raise ValueError(said)
    if ended.returncode == _EXIT_NO_DEVICE:
        raise NoDeviceError(said)
    results = _read_results(folder / f"{command}.csv")
    own = [result for result in results if result.backend == results[0].backend]
    if own and ended.returncode != _EXIT_FAULT and all(result.verdict == "unsupported" for result in own):
        raise CheckFailedError(f"no case passed; {own[0].case}: {own[0].detail}\n{said}", results, folder)
    if ended.returncode == _EXIT_FAULT:
        raise CheckFailedError(said, results, folder)
    if ended.returncode != 0:
        raise RuntimeError(said)
    return results


def _command(
    command: str,
    backend: Backend,
    filters: tuple[str, ...],
    tensors: Tensors,
    synchronises: bool,
    define: Mapping[str, object] | None,
    options: dict[str, object],
) -> list[Result]:
    __tracebackhide__ = True
    scratch = Path(tempfile.mkdtemp(prefix="cvparity-"))
    is_kept = False
    try:
        if callable(backend):
            backend = write_backend(backend, _routine_of(filters), scratch, tensors, synchronises)
        folder = Path(str(options.pop("out", None) or scratch / "run"))
        words = [*filters, f"--backend={os.fspath(backend)}", *_option_words(define or {}, options)]
        return _run(command, words, folder)
    except CheckFailedError:
        is_kept = True
        raise
    finally:
        if not is_kept:
            shutil.rmtree(scratch, ignore_errors=True)


def check(
    backend: Backend,
    *filters: str,
    tensors: Tensors = "numpy",
    synchronises: bool = False,
    define: Mapping[str, object] | None = None,
    **options: object,
) -> list[Result]:
    """Judges a function, or any backend that --backend takes. Raises CheckFailedError unless it passes.

    `tensors` and `synchronises` stand for a file's TENSORS and SYNCHRONISES. `define` maps tunables to their values.
    The other keywords are the command's options, such as level="full" or fix="type=f32".
    """
    __tracebackhide__ = True
    return _command("check", backend, filters, tensors, synchronises, define, options)


def bench(
    backend: Backend,
    *filters: str,
    tensors: Tensors = "numpy",
    synchronises: bool = False,
    define: Mapping[str, object] | None = None,
    **options: object,
) -> list[Result]:
    """Like check, and each result that passed has its time. against="gpu" times another backend beside it."""
    __tracebackhide__ = True
    if define:
        options.setdefault("variant", "*")
    return _command("bench", backend, filters, tensors, synchronises, define, options)
