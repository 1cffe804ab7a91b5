"""Every routine as a function, made from the library's descriptions. Their signatures are in routines.pyi."""

from ._calls import make_function as _make_function
from ._host.library import ROUTINES as _ROUTINES

globals().update({name: _make_function(routine, __name__) for name, routine in _ROUTINES.items()})
__all__ = list(_ROUTINES)
