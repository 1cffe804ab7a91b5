"""The globals of the user's own modules that a function can reach, which a test may have changed since the import."""

from __future__ import annotations

import contextlib
import functools
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def _path_of(module: object) -> Path:
    return Path(getattr(module, "__dict__", {}).get("__file__") or "")


def _is_installed(module: object) -> bool:
    return not _LIBRARY_FOLDERS.isdisjoint(_path_of(module).parts)


def _is_users(module: object) -> bool:
    if not isinstance(module, ModuleType) or module.__name__.partition(".")[0] == __package__:
        return False
    is_library = _is_installed(module) or _path_of(module).is_relative_to(sysconfig.get_path("stdlib"))
    return module.__name__ == "__main__" or (_path_of(module).suffix == ".py" and not is_library)


def _can_be_replaced(value: object) -> bool:
    """Only its identity tells a bare object apart, and a library's object may be tied to this process's device."""
    package = type(value).__module__.partition(".")[0]
    is_foreign = package != "numpy" and _is_installed(sys.modules.get(package))
    return not (is_foreign or type(value) is object or isinstance(value, ModuleType))


def _names_in(code: CodeType) -> set[str]:
    """Of globals, attributes and imports alike."""
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _parts_of(item: object) -> Iterator[object]:
    if isinstance(item, functools.partial):
        yield from (item.func, *item.args, *item.keywords.values())
    elif isinstance(item, MethodType):
        yield item.__self__
    elif isinstance(item, FunctionType):
        for cell in item.__closure__ or ():
            with contextlib.suppress(ValueError):  # it is still empty
                yield cell.cell_contents
    else:
        kind = item if isinstance(item, type) else type(item)
        if _is_users(sys.modules.get(kind.__module__)):
            yield from vars(kind).values()


def _uses_of(function: FunctionType) -> Iterator[tuple[ModuleType, str]]:
    home = sys.modules.get(function.__globals__.get("__name__", ""))
    if not _is_users(home):
        return
    names = _names_in(function.__code__)
    pending, seen = [home, *_parts_of(function), *map(sys.modules.get, names)], set()
    while pending:
        module = pending.pop()
        if isinstance(module, ModuleType) and module not in seen and _is_users(module):
            seen.add(module)
            for name in names & vars(module).keys():
                pending.append(vars(module)[name])
                yield module, name


def used_globals(function: object) -> dict[tuple[str, str], object]:
    """By module and name."""
    found: dict[tuple[str, str], object] = {}
    pending, seen = [function], {}
    while pending:
        item = pending.pop()
        if id(item) in seen:
            continue
        seen[id(item)] = item
        pending.extend(_parts_of(item))
        for module, name in _uses_of(item) if isinstance(item, FunctionType) else ():
            value = vars(module)[name]
            pending.append(value)
            if module.__name__ != "__main__" and _can_be_replaced(value):
                found[module.__name__, name] = value
    return found
