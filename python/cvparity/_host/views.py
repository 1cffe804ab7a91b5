"""The suite's matrices as arrays, without copies."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

from .library import LIBRARY, dtype_name

_DL_CPU, _DL_CUDA = 1, 2
_SIZES = ctypes.c_int64 * 3

_lend = ctypes.CFUNCTYPE(
    ctypes.c_void_p,
    *(ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int32, _SIZES, _SIZES, ctypes.c_int32, ctypes.c_bool, ctypes.c_bool),
)(("cvp_python_lend", LIBRARY))
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
# A capsule keeps the address of its name.
_CAPSULE_NAMES = {False: b"dltensor", True: b"dltensor_versioned"}


class Matrix(NamedTuple):
    address: int
    rows: int
    cols: int
    pitch: int
    channels: int
    type: str
    on_device: bool

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.rows, self.cols) if self.channels == 1 else (self.rows, self.cols, self.channels)

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes. The pitch of an empty matrix may be anything, so it is not used."""
        value = int(self.type[1:]) // 8
        pixel = value * self.channels
        pitch = self.pitch if self.rows and self.cols else pixel * max(self.cols, 1)
        return (pitch, pixel, value)[: len(self.shape)]


def numpy_view(matrix: Matrix, is_written: bool) -> Any:
    import numpy as np

    dtype = dtype_name(matrix.type)
    if matrix.rows and matrix.cols:
        span = (matrix.rows - 1) * matrix.pitch + matrix.cols * matrix.strides[1]
        memory = memoryview((ctypes.c_char * span).from_address(matrix.address))
        return np.ndarray(matrix.shape, dtype, memory if is_written else memory.toreadonly(), strides=matrix.strides)
    empty = np.empty(matrix.shape, dtype)
    empty.flags.writeable = is_written
    return empty


class Tensor:
    """A matrix for any library's from_dlpack. Work on it belongs on the suite's stream."""

    def __init__(self, matrix: Matrix, is_written: bool, device: int, stream: int) -> None:
        self._matrix = matrix
        self._is_written = is_written
        self._device = device if matrix.on_device else -1
        self._stream = stream
        self.shape = matrix.shape
        self.strides = matrix.strides
        self.dtype = dtype_name(matrix.type)

    def data_ptr(self) -> int:
        return self._matrix.address

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_DL_CUDA, self._device) if self._matrix.on_device else (_DL_CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("the suite lends its matrices where they are, and makes no copies")
        if self._matrix.on_device and stream not in (-1, self._stream):
            raise BufferError("make the suite's stream current first; the parameter `stream` has its address")
        is_versioned = max_version is not None and max_version[0] >= 1
        lent = _lend(
            self._matrix.address,
            self._matrix.type.encode(),
            len(self.shape),
            _SIZES(*self.shape),
            _SIZES(*self.strides),
            self._device,
            not self._is_written,
            is_versioned,
        )
        return _new_capsule(lent, _CAPSULE_NAMES[is_versioned], None)
