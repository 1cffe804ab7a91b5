"""The script that the program hands to the interpreter: launch.py PROGRAM ARGV0 ARGUMENT..."""

import importlib
import importlib.util
import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.stderr.write("cvparity: a Python backend needs Python 3.9 or later, and " + sys.executable + " is older\n")
        sys.exit(2)
    # Under a name of its own, since the user's file may import another release of cvparity.
    folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    spec = importlib.util.spec_from_file_location("_cvparity_host", os.path.join(folder, "__init__.py"))
    assert spec
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.exit(importlib.import_module(spec.name + ".serve").main(sys.argv[1], sys.argv[2:]))
