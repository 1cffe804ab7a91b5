"""A function of this process as a backend file, which a worker can load."""

from __future__ import annotations

import contextlib
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path

import cloudpickle

_FILE = """\
import pickle
import sys

sys.path[:0] = {search_path!r}
TENSORS = {tensors!r}
SYNCHRONISES = {synchronises!r}
{routine} = pickle.loads({pickled!r})
"""


def _by_value(function: Callable[..., object]) -> bytes:
    """With the code and the globals that it has at this moment, which importing its module anew would miss."""
    home = sys.modules.get(getattr(function, "__module__", None) or "")
    with contextlib.ExitStack() as stack:
        if home and home.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(home)
            stack.callback(cloudpickle.unregister_pickle_by_value, home)
        return bytes(cloudpickle.dumps(function))


def _by_name(function: Callable[..., object]) -> bytes:
    if getattr(function, "__module__", None) == "__main__":
        raise pickle.PicklingError("a worker cannot import __main__")
    return pickle.dumps(function)


def _pickled(function: Callable[..., object]) -> bytes:
    try:
        return _by_value(function)
    except Exception as error:
        # It uses something that cannot be copied, such as a Triton kernel.
        with contextlib.suppress(Exception):
            return _by_name(function)
        raise TypeError(
            f"{function!r} runs in a worker process, and uses something that cannot be sent there ({error}). "
            "Define it at the top level of a module, or pass the path of its file."
        ) from error


def write_backend(
    function: Callable[..., object], routine: str, folder: Path, tensors: str, synchronises: bool
) -> Path:
    name = re.sub(r"\W", "", getattr(function, "__name__", "function"), flags=re.ASCII)
    path = folder / f"python_{name[:64]}.py"
    text = _FILE.format(
        search_path=[str(Path(entry).absolute()) for entry in sys.path],
        tensors=tensors,
        synchronises=synchronises,
        routine=routine,
        pickled=_pickled(function),
    )
    path.write_text(text, encoding="utf-8")
    return path
