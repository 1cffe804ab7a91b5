"""A user's function for a routine: which names it takes, and what it gets for them in a call."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Collection
from typing import Any

from .frameworks import NumPy
from .library import Field, Routine
from .views import Matrix


class BadBackendError(Exception):
    """The file cannot serve as a backend, and the message says why."""


class UnnamedError(NotImplementedError):
    """The call depends on something that the function does not take."""


def names_of(routine: Routine) -> list[str]:
    """Several matrices of one field come as a list, under its plural."""
    singular = [field.identifier for field in routine.fields]
    plural = [field.plural for field in routine.fields if field.repeats]
    return list(dict.fromkeys([*singular, *plural, "stream"]))


class Kernel:
    def __init__(self, routine: Routine, function: Callable[..., object], tunables: Collection[str]) -> None:
        self.routine = routine
        self.function = function
        self.names: set[str] = set()
        known = [*names_of(routine), *tunables]
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError as error:
            raise BadBackendError(f"{routine.name} has no signature to read its names from") from error
        for parameter in parameters:
            if parameter.kind is parameter.VAR_KEYWORD:
                self.names.update(known)
            elif parameter.name in known and parameter.kind is not parameter.POSITIONAL_ONLY:
                self.names.add(parameter.name)
            elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
                raise BadBackendError(self._explain_unknown(parameter.name, known))
        written = [field.identifier for field in routine.fields if field.is_written]
        if not any(name in self.names or name + "s" in self.names for name in written):
            raise BadBackendError(
                f"{routine.name} takes no output. What it returns is not read: "
                f"take {', '.join(written)}, and write in place, as in {written[0]}[...] = result"
            )

    def _explain_unknown(self, name: str, known: list[str]) -> str:
        if name in known:
            return f"{self.routine.name} takes '{name}' by position only, and it is passed by name"
        hints = [f" (did you mean '{near}'?)" for near in difflib.get_close_matches(name, known, 1)]
        return (
            f"{self.routine.name} takes '{name}'{''.join(hints)}, which has no default and no --define, "
            f"and is none of {', '.join(known)}"
        )

    def arguments(self, call: dict[str, Any], framework: NumPy) -> dict[str, object]:
        """From a call as the library describes it. Raises UnnamedError if the function cannot do it justice."""
        given: dict[str, object] = {"stream": framework.stream}
        first = Matrix(**call[self.routine.fields[0].name]["matrices"][0])
        # Operands come last, since a list of them takes the place of a setting that only counts them.
        for field in sorted(self.routine.fields, key=lambda field: field.is_matrix):
            if field.is_matrix:
                given.update(self._operand(field, call[field.name], first, framework))
            else:
                given[field.identifier] = self._setting(field, call[field.name], first.channels)
        return {name: value for name, value in given.items() if name in self.names}

    def _require(self, name: str, reason: str) -> None:
        if name not in self.names:
            raise UnnamedError(f"{self.routine.name} does not take `{name}`, which {reason}")

    def _setting(self, field: Field, value: Any, channels: int) -> object:
        values = tuple(value[:channels]) if field.is_per_channel else (value,)
        # By their text, since -0.0 is not the default 0.0.
        if any(repr(one) != repr(field.default) for one in values):
            self._require(field.identifier, f"is not {field.default!r} here")
        return values if field.is_per_channel else value

    def _operand(self, field: Field, found: dict[str, Any], first: Matrix, framework: NumPy) -> dict[str, object]:
        matrices = [described and Matrix(**described) for described in found["matrices"]]
        if field.repeats and not field.is_optional:  # an image without descriptors may have no type or length
            no_rows = first._replace(address=0, rows=0)
            matrices = [matrix if matrix and matrix.cols else no_rows for matrix in matrices]
        name, plural = field.identifier, field.plural
        is_listed = found["is_list"] or (field.repeats and name not in self.names and plural in self.names)
        if any(matrices):
            self._require(plural if is_listed else name, "this case has")
        views = [matrix and framework.view(matrix, field.is_written) for matrix in matrices]
        single = views[0] if views and not is_listed else None
        return {name: single, plural: views} if field.repeats else {name: single}
