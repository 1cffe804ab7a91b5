"""A Python file as a backend."""

from __future__ import annotations

import ast
import difflib
import functools
import importlib
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .frameworks import FRAMEWORKS
from .kernel import BadBackendError, Kernel, names_of
from .library import ROUTINES

_MISTYPED_LIKENESS = 0.85


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def _import_file(path: Path) -> ModuleType:
    """As if it were a script, but under its own name unless that is taken."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise BadBackendError(f"cannot read it: {error.strerror}") from error
    is_taken = path.stem in sys.modules or not path.stem.isidentifier()
    module = ModuleType(f"cvparity_backend_{len(sys.modules)}" if is_taken else path.stem)
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    # Never from cached bytecode, which misses an edit of the same length within the same second.
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _report_strays(module: ModuleType) -> None:
    """A mistyped name would leave its routine untested, in a run that passes."""
    missing = [name for name in ROUTINES if name not in vars(module)]
    for name, value in vars(module).items():
        is_own = isinstance(value, FunctionType) and value.__module__ == module.__name__
        if is_own and name not in ROUTINES and not name.startswith("_"):
            for near in difflib.get_close_matches(name, missing, 1, _MISTYPED_LIKENESS):
                print(f"cvparity: {name} is no routine, and is left out (did you mean '{near}'?)", file=sys.stderr)


class Backend:
    def __init__(self, path: Path, definitions: str) -> None:
        lines = [[word.split("=") for word in line.split()] for line in definitions.splitlines()]
        self.combinations = [{name: _literal(value) for name, value in line} for line in lines]
        self.tunables = set(self.combinations[0])
        try:
            importlib.import_module("numpy")
        except ImportError as error:
            raise BadBackendError(f"{sys.executable} has no NumPy: pip install numpy") from error
        module = _import_file(path.absolute())

        tensors = getattr(module, "TENSORS", "numpy")
        if not isinstance(tensors, str) or tensors not in FRAMEWORKS:
            raise BadBackendError(f"TENSORS is {tensors!r}, and must be one of {', '.join(FRAMEWORKS)}")
        self.framework = FRAMEWORKS[tensors]
        self.synchronises = bool(getattr(module, "SYNCHRONISES", False))
        self.version = f"Python {platform.python_version()}"
        if self.framework.module:
            self.version += f" {tensors} {importlib.import_module(self.framework.module).__version__}"
        _report_strays(module)
        self.kernels = self._find_kernels(module)

    def _find_kernels(self, module: ModuleType) -> dict[str, Kernel]:
        kernels = {}
        for name, routine in ROUTINES.items():
            function = vars(module).get(name)
            if not callable(function):
                continue
            for clash in self.tunables.intersection(names_of(routine)):
                raise BadBackendError(f"--define {clash}: that is one of {name}'s own names")
            # `from numpy import flip` offers no routine.
            is_foreign = str(getattr(function, "__module__", "")).partition(".")[0] in (*FRAMEWORKS, "math", "builtins")
            if not is_foreign:
                kernels[name] = Kernel(routine, function, self.tunables)
        if not kernels:
            raise BadBackendError("no function is named after a routine; `cvparity list --routines` names them")
        return kernels

    def bind(self, routine: str, combination: int, device: int, stream: int, call: Any) -> Callable[[], object]:
        kernel = self.kernels[routine]
        framework = self.framework(device, stream)
        arguments = kernel.arguments(call, framework)
        arguments.update(
            (name, value) for name, value in self.combinations[combination].items() if name in kernel.names
        )
        bound = functools.partial(kernel.function, **arguments)
        return functools.partial(framework.on_stream, bound) if framework.on_device else bound
