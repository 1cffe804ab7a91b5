"""An exception as the status of a call."""

from __future__ import annotations

import os
import sys
import traceback

OK, BAD_ARGUMENT, UNSUPPORTED, OUT_OF_MEMORY = range(4)

_OURS = os.path.dirname(__file__)


def code_of(error: BaseException) -> int:
    if isinstance(error, NotImplementedError):
        return UNSUPPORTED
    # PyTorch's is no MemoryError.
    is_short_of_memory = isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError"
    return OUT_OF_MEMORY if is_short_of_memory else BAD_ARGUMENT


def one_line(error: BaseException, room: int) -> str:
    """The exception and its traceback, innermost first. What does not fit a result's row goes whole to stderr."""
    said = "".join(traceback.format_exception_only(type(error), error)).strip()
    if isinstance(error, SyntaxError) and error.filename:
        print(said, file=sys.stderr)
        return f"{type(error).__name__}: {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if os.path.dirname(frame.filename) != _OURS]
    places = [f"{os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}" for frame in reversed(frames)]
    if frames and frames[-1].line:
        places[0] += f": `{frames[-1].line}`"
    where = "; at " + ", from ".join(places) if places else ""
    if "\n" in said or len(said + where) > room or error.__cause__:
        traceback.print_exception(type(error), error, error.__traceback__)
        said = said[: room // 2]
    return " ".join((said + where).split())
