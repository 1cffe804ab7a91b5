"""The native library, and its descriptions of the routines."""

from __future__ import annotations

import ctypes
import json
from keyword import iskeyword
from pathlib import Path
from typing import NamedTuple

LIBRARY = ctypes.CDLL(str(Path(__file__).parent.parent / "_native.abi3.so"))

_KINDS = {"u": "uint", "s": "int", "f": "float"}


def dtype_name(cvp_type: str) -> str:
    """What the array libraries call a type such as "s16"."""
    return _KINDS[cvp_type[0]] + cvp_type[1:]


def identifier_of(name: str) -> str:
    """The name as Python can spell it: `from` is `from_`."""
    return name.replace(".", "_") + ("_" if iskeyword(name) else "")


class Field(NamedTuple):
    """A member of a routine's argument struct."""

    name: str
    is_matrix: bool
    is_input: bool
    is_written: bool
    is_optional: bool
    repeats: bool
    is_listed: bool
    is_loaded: bool
    is_per_channel: bool
    default: float | str | None

    @property
    def identifier(self) -> str:
        return identifier_of(self.name)

    @property
    def plural(self) -> str:
        """The name of several such matrices. A field that is always a list has no other."""
        return self.identifier if self.is_listed else self.identifier + "s"


class Keyword(NamedTuple):
    """A parameter that `cvparity run` takes too."""

    name: str
    is_real: bool
    choices: list[str]
    default: float | str | None
    help: str


class Routine(NamedTuple):
    number: int
    name: str
    summary: str
    fields: list[Field]
    keywords: list[Keyword]


def _read_routines() -> dict[str, Routine]:
    LIBRARY.cvp_python_routines.restype = ctypes.c_char_p
    routines = {}
    for number, found in enumerate(json.loads(LIBRARY.cvp_python_routines())):
        fields = [Field(**field) for field in found["fields"]]
        keywords = [Keyword(**keyword) for keyword in found["keywords"]]
        routines[found["name"]] = Routine(number, found["name"], found["summary"], fields, keywords)
    return routines


ROUTINES = _read_routines()
