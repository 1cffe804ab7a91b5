"""Runs the program inside this interpreter, and serves it the functions of a Python backend.

It needs neither the rest of the package nor the extension module, so a plain CMake build can ship it alone.
"""
