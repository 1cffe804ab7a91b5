"""A function of this process as a backend file, which a worker can load."""

from __future__ import annotations

import contextlib
import functools
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path

import cloudpickle

from ._globals import used_globals

_FILE = """\
import importlib
import pickle
import sys

sys.path[:0] = {search_path!r}
TENSORS = {tensors!r}
SYNCHRONISES = {synchronises!r}
{routine} = pickle.loads({pickled!r})
for _module, _name, _value in [(*place, pickle.loads(value)) for place, value in {values!r}.items()]:
    setattr(importlib.import_module(_module), _name, _value)
"""


def _home_of(function: Callable[..., object]) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    return getattr(function, "__module__", None) or ""


def _by_value(function: Callable[..., object]) -> bytes:
    """With the code and the globals that it has at this moment, which importing its module anew would miss."""
    home = sys.modules.get(_home_of(function))
    with contextlib.ExitStack() as stack:
        if home and home.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(home)
            stack.callback(cloudpickle.unregister_pickle_by_value, home)
        return bytes(cloudpickle.dumps(function))


def _by_name(function: Callable[..., object]) -> bytes:
    if _home_of(function) == "__main__":
        raise pickle.PicklingError("a worker cannot import __main__")
    return pickle.dumps(function)


def _present_values(function: Callable[..., object], skipped_module: str | None) -> dict[tuple[str, str], bytes]:
    """What the worker sets in the modules that it imports. A lock or a Triton kernel stays the module's own."""
    values = {}
    for (module, name), value in used_globals(function).items():
        if module != skipped_module:
            with contextlib.suppress(Exception):
                values[module, name] = bytes(cloudpickle.dumps(value))
    return values


def _pickled(function: Callable[..., object]) -> tuple[bytes, dict[tuple[str, str], bytes]]:
    try:
        return _by_value(function), _present_values(function, _home_of(function))
    except Exception as error:
        # It uses something that cannot be copied, such as a Triton kernel.
        with contextlib.suppress(Exception):
            return _by_name(function), _present_values(function, None)
        raise TypeError(
            f"{function!r} runs in a worker process, and uses something that cannot be sent there ({error}). "
            "Define it at the top level of a module, or pass the path of its file."
        ) from error


def write_backend(
    function: Callable[..., object], routine: str, folder: Path, tensors: str, synchronises: bool
) -> Path:
    name = re.sub(r"\W", "", getattr(function, "__name__", "function"), flags=re.ASCII)
    path = folder / f"python_{name[:64]}.py"
    pickled, values = _pickled(function)
    text = _FILE.format(
        search_path=[str(Path(entry).absolute()) for entry in sys.path],
        tensors=tensors,
        synchronises=synchronises,
        routine=routine,
        pickled=pickled,
        values=values,
    )
    path.write_text(text, encoding="utf-8")
    return path
