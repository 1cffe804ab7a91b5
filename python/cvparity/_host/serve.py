"""The callbacks of python/host/backend.h."""

from __future__ import annotations

import ctypes
import json
import os
import signal
import sys
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_int32, c_size_t, c_void_p
from pathlib import Path

from . import failure
from .kernel import BadBackendError
from .library import LIBRARY
from .module import Backend

_REMARKS_BYTES = 120  # that the suite puts around a message

_backends: dict[int, Backend] = {}
_bound: dict[int, Callable[[], object]] = {}


def _answer(code: int, text: str, message: int, size: int) -> int:
    cut = text.encode(errors="replace")[: size - _REMARKS_BYTES].decode(errors="ignore").encode() + b"\0"
    ctypes.memmove(message, cut, len(cut))
    return code


def _fail(error: BaseException, message: int, size: int) -> int:
    code = failure.code_of(error)
    if code == failure.UNSUPPORTED:
        return _answer(code, " ".join(str(error).split()) or "the function declines this case", message, size)
    return _answer(code, failure.one_line(error, size - _REMARKS_BYTES), message, size)


def _load(module: int, path: bytes, definitions: bytes, message: int, size: int) -> int:
    file = Path(os.fsdecode(path))
    try:
        backend = _backends[module] = Backend(file, definitions.decode())
        taken = {name for kernel in backend.kernels.values() for name in kernel.names}
        if module == 0 and not backend.tunables <= taken:  # a further backend need not have the first one's
            raise BadBackendError(f"--define {min(backend.tunables - taken)}: no function has such a parameter")
    except BadBackendError as error:
        return _answer(failure.BAD_ARGUMENT, f"'{file}': {error}", message, size)
    except BaseException as error:
        return _answer(failure.BAD_ARGUMENT, f"'{file}': {failure.one_line(error, size // 2)}", message, size)
    LIBRARY.cvp_python_declare(module, os.fsencode(file.stem), backend.version.encode(), backend.framework.on_device)
    for kernel in backend.kernels.values():
        is_tuned = bool(kernel.names & backend.tunables)
        LIBRARY.cvp_python_offer(module, kernel.routine.number, is_tuned, backend.synchronises)
    return failure.OK


def _bind(
    state: int,
    module: int,
    routine: bytes,
    combination: int,
    device: int,
    stream: int | None,
    call: bytes,
    message: int,
    size: int,
) -> int:
    try:
        _bound[state] = _backends[module].bind(routine.decode(), combination, device, stream or 0, json.loads(call))
    except BaseException as error:
        return _fail(error, message, size)
    return failure.OK


def _run(state: int, message: int, size: int) -> int:
    try:
        _bound[state]()
    except BaseException as error:
        return _fail(error, message, size)
    return failure.OK


def _forget(state: int) -> None:
    _bound.pop(state, None)


def _restore_signals() -> None:
    """Undoes what the interpreter set up, since the program handles signals itself."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)


def main(program: str, arguments: list[str]) -> int:
    _restore_signals()
    os.environ["CVPARITY_PYTHON"] = sys.executable  # workers skip launchers such as pyenv's
    del sys.argv[1:]
    path = os.fsencode(program)
    argv = (c_char_p * (len(arguments) + 1))(*map(os.fsencode, arguments))
    answering = (c_void_p, c_size_t)
    callbacks = (
        CFUNCTYPE(c_int32, c_int32, c_char_p, c_char_p, *answering)(_load),
        CFUNCTYPE(c_int32, c_void_p, c_int32, c_char_p, c_int32, c_int32, c_void_p, c_char_p, *answering)(_bind),
        CFUNCTYPE(c_int32, c_void_p, *answering)(_run),
        CFUNCTYPE(None, c_void_p)(_forget),
    )
    return int(LIBRARY.cvp_python_main(path, len(arguments), argv, *callbacks))
