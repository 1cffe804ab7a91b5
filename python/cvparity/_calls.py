"""From a function's arguments to the extension, and from its answer to the function's result."""

from __future__ import annotations

import collections
import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native, _signatures
from ._host.library import Routine, dtype_name
from ._libraries import LIBRARIES, Memo

_ANY_HOST_ARRAY = np.empty((1, 1), np.uint8)


@functools.lru_cache(16)
def _read_file(number: int, operand: str, path: bytes, stamp: object) -> Any:
    values, rows, cvp_type = _native.load(number, operand, path)
    return np.frombuffer(values, dtype_name(cvp_type)).reshape(rows, -1)


def _loaded(number: int, operand: str, path: str | os.PathLike[str], like: Any) -> tuple[object, object]:
    """The file's matrix in the memory of `like`, and on the host."""
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(f"{operand}: must be the path of a file")
    found = os.stat(path)
    on_host = _read_file(number, operand, os.fsencode(path), (found.st_dev, found.st_ino, found.st_ctime_ns))
    if getattr(like, "is_cuda", False):
        return sys.modules["torch"].from_numpy(on_host).to(like.device), on_host
    if hasattr(like, "__cuda_array_interface__") and "cupy" in sys.modules:
        return sys.modules["cupy"].asarray(on_host), on_host
    return on_host, on_host


def _result_type(routine: Routine, fields: bytes) -> type:
    names = [routine.fields[place].identifier for place in fields]
    return collections.namedtuple(_signatures.result_name(routine), names)


def _result(routine: Routine) -> str:
    first, *others = _signatures.written_fields(routine)
    if others:
        return "_new_tuple(_result_types[_fields], _arrays)"
    return "[*_arrays]" if first.repeats else "_arrays[0]"


def make_function(routine: Routine, module: str) -> Callable[..., object]:
    """A real function, so that the interpreter itself sorts out the arguments, quickly and with its usual errors."""
    given = [field for field in routine.fields if field.is_input]
    inputs = "".join(
        f"_loaded({routine.number}, {field.name!r}, {field.identifier}, {given[0].identifier}), "
        if field.is_loaded
        else f"{field.identifier}, "
        for field in given
    )
    settings = "".join(f"{parameter.name}, " for parameter in _signatures.settings_of(routine))
    source = f"""{_signatures.header(routine)}
    _arrays, _fields = _call({routine.number}, ({inputs}), ({settings}), out, _libraries, _host)
    return {_result(routine)}"""
    scope: dict[str, Any] = {
        "__name__": module,
        "_call": _native.call,
        "_libraries": LIBRARIES,
        "_host": _ANY_HOST_ARRAY,
        "_loaded": _loaded,
        "_new_tuple": tuple.__new__,
        "_result_types": Memo(functools.partial(_result_type, routine)),
    }
    exec(compile(source, f"<cvparity.{routine.name}>", "exec"), scope)
    function: Callable[..., object] = scope[routine.name]
    function.__doc__ = _signatures.docstring(routine)
    return function
