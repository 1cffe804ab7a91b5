"""What a call needs from each array library. These functions run in every call, so they do little."""

from __future__ import annotations

import functools
import operator
import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._host.library import dtype_name

_LEGACY_STREAM, _PER_THREAD_STREAM = 1, 2


class Library(NamedTuple):
    """In the order of python/extension/arrays.h."""

    export: Callable[[Any], object]
    """The array's DLPack capsule. BufferError asks for a packed copy."""
    pack: Callable[[Any], object]
    allocate: Callable[[Any, int, tuple[int, ...], str, bool], Any]
    """From an array to be alike, its device (-1 is the host), a shape, a type such as "f32", and whether to zero it."""
    context: Callable[[int], object]
    """The GPU context on the library's current stream of a device."""
    exchange: object = None
    """The capsule of DLPack's C functions, which are much quicker than `export`."""
    needs_packing: Callable[[Any], bool] | None = None
    """Whether the array's memory does not hold its values, though DLPack would lend it."""


class Memo(dict[Any, Any]):
    """A cache that is as fast as a dict."""

    def __init__(self, make: Callable[[Any], object]) -> None:
        self._make = make

    def __missing__(self, key: Hashable) -> object:
        return self.setdefault(key, self._make(key))


@functools.cache
def _context(device: int, stream: int, thread: int = 0) -> object:
    return _native.open_context(device, stream)


def _refuse_device(device: int) -> object:
    raise TypeError("a NumPy array on device memory cannot be used")


def _numpy() -> Library:
    dtypes = Memo(lambda name: np.dtype(dtype_name(name)))

    def pack(array: Any) -> object:
        plain = np.asarray(array)
        return np.array(plain, plain.dtype.newbyteorder("="), order="C")

    def allocate(like: Any, device: int, shape: tuple[int, ...], name: str, is_zeroed: bool) -> Any:
        return (np.zeros if is_zeroed else np.empty)(shape, dtypes[name])

    # Only a versioned capsule can be read-only, so an older NumPy has such arrays copied.
    versions = {"max_version": (1, 0)} if np.lib.NumpyVersion(np.__version__) >= "2.1.0" else {}
    return Library(operator.methodcaller("__dlpack__", **versions), pack, allocate, _refuse_device)


def _torch(torch: Any) -> Library:
    dtypes = Memo(lambda name: getattr(torch, dtype_name(name)))
    plain, current_device = torch.Tensor, getattr(torch._C, "_cuda_getDevice", torch.cuda.current_device)
    # The allocators of PyTorch's compiled code skip its dispatcher. That for CUDA knows only the current device.
    guards = getattr(getattr(torch._C, "_dynamo", None), "guards", None)
    on_host, on_device = (getattr(guards, f"_empty_strided_{kind}", None) for kind in ("cpu", "cuda"))

    def allocate(like: Any, device: int, shape: tuple[int, ...], name: str, is_zeroed: bool) -> Any:
        quick = on_host if device < 0 else on_device
        if quick and not is_zeroed and type(like) is plain and (device < 0 or device == current_device()):
            strides = (shape[1], 1) if len(shape) == 2 else (shape[1] * shape[2], shape[2], 1)
            return quick(shape, strides, dtypes[name])
        return (like.new_zeros if is_zeroed else like.new_empty)(shape, dtype=dtypes[name])

    def context(device: int) -> object:
        # As Triton does: torch.cuda.current_stream alone takes microseconds.
        return _context(device, torch._C._cuda_getCurrentRawStream(device))

    def pack(tensor: Any) -> object:
        return tensor.detach().clone(memory_format=torch.contiguous_format)

    exchange = getattr(plain, "__dlpack_c_exchange_api__", None)
    return Library(torch.utils.dlpack.to_dlpack, pack, allocate, context, exchange, plain.is_neg)


def _cupy(cupy: Any) -> Library:
    dtypes = Memo(lambda name: np.dtype(dtype_name(name)))
    current_device, current_stream = cupy.cuda.runtime.getDevice, cupy.cuda.get_current_stream

    def allocate(like: Any, device: int, shape: tuple[int, ...], name: str, is_zeroed: bool) -> Any:
        return (cupy.zeros if is_zeroed else cupy.ndarray)(shape, dtypes[name])

    def context(device: int) -> object:
        if device != current_device():
            raise ValueError(f"the arrays are on device {device}; make it CuPy's current one")
        stream = current_stream().ptr
        return _context(device, stream, threading.get_ident() if stream == _PER_THREAD_STREAM else 0)

    # A stream of -1 asks for no ordering, since the call goes on CuPy's own.
    return Library(operator.methodcaller("__dlpack__", stream=-1), lambda array: array.copy("C"), allocate, context)


def _refuse_masked(kind: type) -> None:
    masked = sys.modules.get("numpy.ma")
    if masked and issubclass(kind, masked.MaskedArray):
        raise TypeError("a masked array would lose its mask; pass its data, and mask= where the routine has one")


def _refuse_masked_within(items: object) -> None:
    """Each type is looked at once, since a row of numbers is long."""
    if not isinstance(items, (list, tuple)):
        return
    kinds = set(map(type, items))
    for kind in kinds:
        _refuse_masked(kind)
    if any(issubclass(kind, (list, tuple)) for kind in kinds):
        for item in items:
            _refuse_masked_within(item)


def _other(host: Library) -> Library:
    """Whatever has __dlpack__, and what NumPy can make an array of. The GPU works on the default stream."""

    def is_on_device(array: Any) -> bool:
        return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] != 1

    def export(array: Any) -> object:
        if not hasattr(array, "__dlpack__"):
            raise BufferError
        return array.__dlpack__(stream=_LEGACY_STREAM if is_on_device(array) else None)

    def pack(array: Any) -> object:
        if is_on_device(array):
            return array
        _refuse_masked_within(array)
        return host.pack(np.from_dlpack(array) if hasattr(array, "__dlpack__") else array)

    def allocate(like: Any, device: int, shape: tuple[int, ...], name: str, is_zeroed: bool) -> Any:
        if is_on_device(like):
            raise TypeError(f"outputs cannot be made for a {type(like).__name__}; give them with out=")
        return host.allocate(like, device, shape, name, is_zeroed)

    return Library(export, pack, allocate, lambda device: _context(device, 0))


_NUMPY = _numpy()
_OTHER = _other(_NUMPY)
_torch_once, _cupy_once = functools.cache(_torch), functools.cache(_cupy)


def _library_of(kind: type) -> Library:
    _refuse_masked(kind)
    torch, cupy = (sys.modules.get(name) for name in ("torch", "cupy"))
    if issubclass(kind, np.ndarray):
        return _NUMPY
    if torch and issubclass(kind, torch.Tensor):
        return _torch_once(torch)
    if cupy and issubclass(kind, cupy.ndarray):
        return _cupy_once(cupy)
    return _OTHER


LIBRARIES = Memo(_library_of)
