"""What a call through Python costs beyond the same call from C, in microseconds of the calling thread.

python python/benchmarks/call_cost.py [numpy] [torch] [cupy]

The C call has its outputs already, as a call with out= does. The last column is for comparison: what the library's
own empty_like takes to make the outputs. It needs a C compiler.
"""

from __future__ import annotations

import ctypes
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import cvparity
from cvparity import _native

HERE = Path(__file__).parent
SIDE = 2
CALLS = 100  # few enough that the device's queue never fills
ROUNDS = 101


def compile_c_side(folder: Path) -> ctypes.CDLL:
    library = folder / "calls.so"
    flags = ["-O2", "-shared", "-fPIC", f"-I{HERE.parent.parent / 'include'}", "-o", str(library)]
    subprocess.run([os.environ.get("CC", "cc"), *flags, HERE / "calls.c", _native.__file__], check=True)
    return ctypes.CDLL(str(library))


class Place:
    """An array library, on the host for NumPy and else on the default stream of device 0."""

    def __init__(self, name: str, c_side: ctypes.CDLL) -> None:
        self.name = name
        self.library = importlib.import_module(name)
        c_side.open_context.restype = ctypes.c_void_p
        self.context = ctypes.c_void_p(None if name == "numpy" else c_side.open_context())
        if name != "numpy" and not self.context:
            sys.exit("there is no CUDA device")

    def array(self) -> Any:
        values = np.random.default_rng(0).random((SIDE, SIDE), np.float32)
        return self.library.from_numpy(values).cuda() if self.name == "torch" else self.library.asarray(values)

    def address(self, array: Any) -> ctypes.c_void_p:
        if self.name == "numpy":
            return ctypes.c_void_p(array.ctypes.data)
        return ctypes.c_void_p(array.__cuda_array_interface__["data"][0])

    def wait(self) -> None:
        if self.name == "torch":
            self.library.cuda.synchronize()
        elif self.name == "cupy":
            self.library.cuda.runtime.deviceSynchronize()


def microseconds(place: Place, batches: list[Callable[[], None]]) -> list[float]:
    """The batches take turns, so that a change in the machine's speed meets them all."""
    times: list[list[float]] = [[] for _ in batches]
    for _ in range(ROUNDS):
        for batch, taken in zip(batches, times):
            place.wait()
            start = time.perf_counter()
            batch()
            taken.append((time.perf_counter() - start) / CALLS * 1e6)
    return [statistics.median(taken) for taken in times]


def compare(place: Place, c_side: ctypes.CDLL, name: str, inputs: list[Any], call: Callable[[Any], Any]) -> None:
    out = call(None)
    outputs = out if isinstance(out, tuple) else (out,)
    addresses = [place.address(array) for array in (*inputs, *outputs)]

    def from_c() -> None:
        code = getattr(c_side, f"repeat_{name}")(place.context, ctypes.c_int64(SIDE), ctypes.c_int64(CALLS), *addresses)
        if code:
            sys.exit(f"{name} failed in C with code {code}")

    def from_python(given: Any) -> None:
        for _ in range(CALLS):
            call(given)

    def only_allocate() -> None:
        empty_like = place.library.empty_like
        for array in outputs * CALLS:
            empty_like(array)

    batches = [from_c, lambda: from_python(out), lambda: from_python(None), only_allocate]
    c, given, made, allocated = microseconds(place, batches)
    print(f"{place.name:8}{name:8}{c:8.2f}{given - c:+12.2f}{made - c:+14.2f}{allocated:13.2f}", flush=True)


def compare_all(place: Place, c_side: ctypes.CDLL) -> None:
    a, b = place.array(), place.array()
    compare(place, c_side, "flip", [a], lambda out: cvparity.flip(a, out=out))
    compare(place, c_side, "knn", [a, b], lambda out: cvparity.knn(a, b, k=SIDE, out=out))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        c_side = compile_c_side(Path(folder))
    print(f"{'arrays':8}{'routine':8}{'C':>8}{'with out=':>12}{'new outputs':>14}{'empty_like':>13}")
    for name in sys.argv[1:] or ["numpy"]:
        compare_all(Place(name, c_side), c_side)


if __name__ == "__main__":
    main()
