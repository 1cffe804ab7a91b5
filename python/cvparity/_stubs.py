"""Prints routines.pyi:

python -m cvparity._stubs > python/cvparity/routines.pyi
"""

from ._host.library import ROUTINES
from ._signatures import header, result_name, written_fields

_PREAMBLE = """\
# Written by `python -m cvparity._stubs`.
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Generic, Literal, TypeVar

Array = TypeVar("Array")

class _Result(Generic[Array]):
    def __iter__(self) -> Iterator[Array]: ...
    def __getitem__(self, place: int) -> Array: ...
    def __len__(self) -> int: ...
"""


def stubs() -> str:
    parts = [_PREAMBLE]
    for routine in ROUTINES.values():
        if len(written_fields(routine)) > 1:
            members = "".join(f"    {field.identifier}: Array\n" for field in written_fields(routine))
            parts.append(f"class {result_name(routine)}(_Result[Array]):\n{members}")
        parts.append(header(routine) + " ...\n")
    parts.append("__all__ = [\n" + "".join(f'    "{name}",\n' for name in ROUTINES) + "]\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(stubs(), end="")
