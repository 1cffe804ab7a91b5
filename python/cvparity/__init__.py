"""Computer-vision routines on NumPy arrays and device tensors, and a suite that judges your own."""

from ._native import VERSION as _VERSION
from ._suite import CheckFailedError as CheckFailedError
from ._suite import NoDeviceError as NoDeviceError
from ._suite import Result as Result
from ._suite import bench as bench
from ._suite import check as check
from .routines import *  # noqa: F403

__version__ = _VERSION
