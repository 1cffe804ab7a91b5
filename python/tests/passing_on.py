"""A backend whose every routine is the package's function, so that the judges see both directions of the bindings."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

import cvparity
from cvparity._host.library import ROUTINES, Routine

TYPES = {
    "uint8": "u8",
    "int8": "s8",
    "uint16": "u16",
    "int16": "s16",
    "int32": "s32",
    "float32": "f32",
    "float64": "f64",
}
LISTS = {"radius": "index", "surf": "found_keypoints", "surf_match": "query_keypoints", "surf_maxima": "candidates"}


def implied_by_outputs(routine: str, given: dict[str, Any]) -> dict[str, object]:
    """The keywords that a C call has only in its outputs' sizes and types."""
    if routine in ("box_filter", "filter2d", "sep_filter2d"):
        return {"to": "same" if given["dst"].dtype == given["src"].dtype else "f32"}
    if routine == "remap":
        return {"widen": given["dst"].dtype != given["src"].dtype}
    if routine in ("resize", "warp"):
        return {"height": given["dst"].shape[0], "width": given["dst"].shape[1]}
    if routine == "convert_to":
        return {"to": TYPES[given["dst"].dtype.name]}
    if routine == "match_pairs":
        return {"capacity": len(given["matches"])}
    if routine == "hist_even":
        return {"bins": given["histogram"].size}
    if routine == "pyramid_layer":
        return {"height": given["dst"].shape[0], "width": given["dst"].shape[1], "layer": given["layers"]}
    if routine == "pyramid_build":
        return {"layers": len(given["layers"])}
    rows = given.get(LISTS.get(routine, "keypoints"))
    if routine == "surf_match" and len(given["train_keypoints"]) != len(given["query_keypoints"]):
        rows = None  # each image has its usual capacity
    return {
        "capacity": None if rows is None else rows.shape[routine == "radius"],
        "descriptors": given.get("found_descriptors") is not None,
        "with_image": given.get("image") is not None,
    }


def passing_on(routine: Routine) -> Callable[..., None]:
    function = getattr(cvparity, routine.name)
    taken = inspect.signature(function).parameters

    def kernel(**given: Any) -> None:
        arguments = {**given, **implied_by_outputs(routine.name, given)}
        if given.get("train", 0) is None:
            arguments.update(train=given["trains"], mask=given["masks"])
        result = function(**{name: value for name, value in arguments.items() if name in taken})
        if routine.name == "pyramid_build":
            pairs = list(zip(given["layers"], result))
        elif isinstance(result, tuple):
            pairs = [(given[name], array) for name, array in result._asdict().items()]
        else:
            pairs = [(given[field.identifier], result) for field in routine.fields if field.is_written]
        for output, array in pairs:
            assert (array.shape, array.dtype) == (output.shape, output.dtype)
            np.copyto(output, array)

    return kernel


# cascade_detect takes a file, and the suite has only its words.
globals().update({name: passing_on(routine) for name, routine in ROUTINES.items() if name != "cascade_detect"})
