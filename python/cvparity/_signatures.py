"""A routine's function as text: what is compiled at import, and what the stubs declare."""

from __future__ import annotations

from typing import NamedTuple

from ._host.library import Field, Keyword, Routine, identifier_of


class Parameter(NamedTuple):
    name: str
    annotation: str
    default: str | None


def _input(field: Field) -> Parameter:
    annotation = "str | PathLike[str]" if field.is_loaded else "Array"
    if field.is_listed:
        annotation = "Sequence[Array]"
    elif field.repeats:
        annotation += " | Sequence[Array | None]" if field.name == "mask" else " | Sequence[Array]"
    if field.is_optional:
        return Parameter(field.identifier, annotation + " | None", "None")
    return Parameter(field.identifier, annotation, None)


def _literal(choice: object) -> str:
    return str(choice) if str(choice).isdigit() else f'"{choice}"'


def _keyword(keyword: Keyword) -> Parameter:
    annotation = "float" if keyword.is_real else "int"
    default = repr(keyword.default)
    if keyword.choices:
        annotation = f"Literal[{', '.join(map(_literal, keyword.choices))}]"
        default = default if keyword.default is None else _literal(keyword.default)
    return Parameter(identifier_of(keyword.name), annotation + (" | None" if keyword.default is None else ""), default)


def _per_channel(field: Field) -> Parameter:
    number = type(field.default).__name__
    return Parameter(field.identifier, f"{number} | Sequence[{number}]", repr(field.default))


def inputs_of(routine: Routine) -> list[Parameter]:
    """In the order of the fields, as the extension takes them."""
    return [_input(field) for field in routine.fields if field.is_input]


def settings_of(routine: Routine) -> list[Parameter]:
    """In the order of python/extension/settings.h."""
    return [
        *map(_keyword, routine.keywords),
        *(_per_channel(field) for field in routine.fields if field.is_per_channel),
    ]


def written_fields(routine: Routine) -> list[Field]:
    return [field for field in routine.fields if field.is_written]


def result_name(routine: Routine) -> str:
    return routine.name.title().replace("_", "") + "Result"


def _returned(routine: Routine) -> str:
    first, *others = written_fields(routine)
    if others:
        return f"{result_name(routine)}[Array]"
    return "list[Array]" if first.repeats else "Array"


def header(routine: Routine) -> str:
    def spelt(parameter: Parameter) -> str:
        return f"{parameter.name}: {parameter.annotation}" + (f" = {parameter.default}" if parameter.default else "")

    required_first = sorted(inputs_of(routine), key=lambda parameter: parameter.default is not None)
    out = Parameter("out", "Array | Iterable[Array] | None", "None")
    words = [*map(spelt, required_first), "*", *map(spelt, settings_of(routine)), spelt(out)]
    lines = "".join(f"    {word},\n" for word in words)
    return f"def {routine.name}(\n{lines}) -> {_returned(routine)}:"


def docstring(routine: Routine) -> str:
    keywords = [f"{identifier_of(keyword.name)}: {keyword.help}" for keyword in routine.keywords]
    keywords += [f"{field.name}: a number, or one for each channel" for field in routine.fields if field.is_per_channel]
    return "\n\n".join(filter(None, [routine.summary[0].upper() + routine.summary[1:] + ".", "\n".join(keywords)]))
