"""What a backend's TENSORS can name: how its functions get their matrices, and how they get onto the suite's stream."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

from .views import Matrix, Tensor, numpy_view


class NumPy:
    module: str | None = "numpy"
    on_device = False

    def __init__(self, device: int, stream: int) -> None:
        self.device = device
        self.stream = stream
        self.library: Any = self.module and importlib.import_module(self.module)

    def view(self, matrix: Matrix, is_written: bool) -> Any:
        return numpy_view(matrix, is_written)

    def on_stream(self, work: Callable[[], Any]) -> Any:
        return work()


class DLPack(NumPy):
    module: str | None = None
    on_device = True

    def view(self, matrix: Matrix, is_written: bool) -> Any:
        if not matrix.on_device:  # one side of a transfer
            return numpy_view(matrix, is_written)
        tensor = Tensor(matrix, is_written, self.device, self.stream)
        return self.on_stream(lambda: self.library.from_dlpack(tensor)) if self.library else tensor


class Torch(DLPack):
    module = "torch"

    def __init__(self, device: int, stream: int) -> None:
        super().__init__(device, stream)
        self.external = self.library.cuda.ExternalStream(stream, device=device)

    def on_stream(self, work: Callable[[], Any]) -> Any:
        with self.library.cuda.stream(self.external):
            return work()


class CuPy(DLPack):
    module = "cupy"

    def __init__(self, device: int, stream: int) -> None:
        super().__init__(device, stream)
        cuda = self.library.cuda
        with cuda.Device(device):
            is_recent = hasattr(cuda.Stream, "from_external")
            self.external = cuda.Stream.from_external(self) if is_recent else cuda.ExternalStream(stream, device)

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.stream

    def on_stream(self, work: Callable[[], Any]) -> Any:
        with self.library.cuda.Device(self.device), self.external:
            return work()


FRAMEWORKS: dict[str, type[NumPy]] = {"numpy": NumPy, "torch": Torch, "cupy": CuPy, "dlpack": DLPack}
