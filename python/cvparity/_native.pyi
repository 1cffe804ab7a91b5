from collections.abc import Mapping
from typing import Any

VERSION: str

def call(
    routine: int,
    inputs: tuple[object, ...],
    settings: tuple[object, ...],
    out: object,
    libraries: Mapping[type, object],
    host: object,
    /,
) -> tuple[tuple[Any, ...], bytes]: ...
def load(routine: int, operand: str, path: bytes, /) -> tuple[bytearray, int, str]: ...
def open_context(device: int, stream: int, /) -> object: ...
