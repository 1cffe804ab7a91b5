"""The program that comes with the package."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "cvparity"


def main() -> None:
    """The `cvparity` command. Python backends run in the active environment, or in this one if none is active."""
    if not any(os.environ.get(name) for name in ("CVPARITY_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX")):
        os.environ["CVPARITY_PYTHON"] = sys.executable
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, ["cvparity", *sys.argv[1:]])
