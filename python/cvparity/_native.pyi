from collections.abc import Mapping
from typing import Any

VERSION: str

def call(
    routine: int,
    inputs: tuple[object, ...],
    settings: tuple[object, ...],
    out: tuple[object, ...] | None,
    libraries: Mapping[type, object],
    host: object,
    /,
) -> tuple[tuple[Any, ...], tuple[int, ...]]: ...
def load(routine: int, operand: str, path: bytes, /) -> tuple[bytearray, int, str]: ...
def open_context(device: int, stream: int, /) -> object: ...
