# Written by `python -m cvparity._stubs`.
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Generic, Literal, TypeVar

Array = TypeVar("Array")

class _Result(Generic[Array]):
    def __iter__(self) -> Iterator[Array]: ...
    def __getitem__(self, place: int) -> Array: ...
    def __len__(self) -> int: ...

class MatchResult(_Result[Array]):
    distance: Array
    index: Array
    image: Array

def match(
    query: Array,
    train: Array | Sequence[Array],
    mask: Array | Sequence[Array | None] | None = None,
    *,
    norm: Literal["l1", "l2", "hamming"] = "l2",
    with_image: int = 0,
    out: Array | Iterable[Array] | None = None,
) -> MatchResult[Array]: ...

class KnnResult(_Result[Array]):
    distance: Array
    index: Array
    image: Array

def knn(
    query: Array,
    train: Array | Sequence[Array],
    mask: Array | Sequence[Array | None] | None = None,
    *,
    norm: Literal["l1", "l2", "hamming"] = "l2",
    k: int = 2,
    with_image: int = 0,
    out: Array | Iterable[Array] | None = None,
) -> KnnResult[Array]: ...

class RadiusResult(_Result[Array]):
    distance: Array
    index: Array
    image: Array
    count: Array

def radius(
    query: Array,
    train: Array | Sequence[Array],
    mask: Array | Sequence[Array | None] | None = None,
    *,
    norm: Literal["l1", "l2", "hamming"] = "l2",
    capacity: int = 32,
    limit: float | None = None,
    with_image: int = 0,
    out: Array | Iterable[Array] | None = None,
) -> RadiusResult[Array]: ...

def distances(
    query: Array,
    train: Array | Sequence[Array],
    mask: Array | Sequence[Array | None] | None = None,
    *,
    norm: Literal["l1", "l2", "hamming"] = "l2",
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def upload(
    src: Array,
    *,
    host: Literal["pageable", "pinned"] = "pageable",
    blocking: int = 0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def download(
    src: Array,
    *,
    host: Literal["pageable", "pinned"] = "pageable",
    blocking: int = 0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def set_to(
    dst: Array,
    mask: Array | None = None,
    *,
    value: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def copy_to(
    src: Array,
    dst: Array | None = None,
    mask: Array | None = None,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def convert_to(
    src: Array,
    *,
    to: Literal["u8", "s8", "u16", "s16", "s32", "f32", "f64"] | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def convert_fp16(
    src: Array,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def sum(
    src: Array,
    mask: Array | None = None,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def abs_sum(
    src: Array,
    mask: Array | None = None,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def sqr_sum(
    src: Array,
    mask: Array | None = None,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def min_max(
    src: Array,
    mask: Array | None = None,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

class MinMaxLocResult(_Result[Array]):
    values: Array
    locations: Array

def min_max_loc(
    src: Array,
    mask: Array | None = None,
    *,
    out: Array | Iterable[Array] | None = None,
) -> MinMaxLocResult[Array]: ...

def count_non_zero(
    src: Array,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def integral(
    src: Array,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

class SurfHessianResult(_Result[Array]):
    responses: Array
    traces: Array

def surf_hessian(
    integral: Array,
    *,
    octaves: int = 4,
    layers: int = 2,
    out: Array | Iterable[Array] | None = None,
) -> SurfHessianResult[Array]: ...

class SurfMaximaResult(_Result[Array]):
    candidates: Array
    count: Array

def surf_maxima(
    responses: Array,
    mask: Array | None = None,
    *,
    threshold: float = 100.0,
    octaves: int = 4,
    layers: int = 2,
    capacity: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> SurfMaximaResult[Array]: ...

class SurfRefineResult(_Result[Array]):
    keypoints: Array
    count: Array

def surf_refine(
    responses: Array,
    traces: Array,
    candidates: Array,
    mask: Array | None = None,
    candidate_count: Array | None = None,
    *,
    octaves: int = 4,
    layers: int = 2,
    capacity: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> SurfRefineResult[Array]: ...

class SurfOrientResult(_Result[Array]):
    keypoints: Array
    count: Array

def surf_orient(
    integral: Array,
    given: Array,
    given_count: Array | None = None,
    *,
    upright: int = 0,
    capacity: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> SurfOrientResult[Array]: ...

def surf_describe(
    image: Array,
    keypoints: Array,
    count: Array | None = None,
    *,
    len: Literal[64, 128] = 64,
    upright: int = 0,
    sampling: Literal["area", "fast"] = "area",
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

class SurfResult(_Result[Array]):
    found_keypoints: Array
    found_descriptors: Array
    found_count: Array

def surf(
    image: Array,
    mask: Array | None = None,
    keypoints: Array | None = None,
    *,
    threshold: float = 100.0,
    octaves: int = 4,
    layers: int = 2,
    len: Literal[64, 128] = 64,
    upright: int = 0,
    sampling: Literal["area", "fast"] = "area",
    capacity: int | None = None,
    descriptors: int = 1,
    out: Array | Iterable[Array] | None = None,
) -> SurfResult[Array]: ...

class SurfMatchResult(_Result[Array]):
    index: Array
    distance: Array
    matches: Array
    query_keypoints: Array
    query_descriptors: Array
    query_count: Array
    train_keypoints: Array
    train_descriptors: Array
    train_count: Array

def surf_match(
    query: Array,
    train: Array,
    *,
    threshold: float = 100.0,
    octaves: int = 4,
    layers: int = 2,
    len: Literal[64, 128] = 64,
    upright: int = 0,
    sampling: Literal["area", "fast"] = "area",
    ratio: float = 0.7,
    capacity: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> SurfMatchResult[Array]: ...

def min(
    src: Array,
    other: Array,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def pow(
    src: Array,
    *,
    power: float = 2.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def lshift(
    src: Array,
    *,
    count: int | Sequence[int] = 1,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def blend_linear(
    src: Array,
    other: Array,
    src_weight: Array,
    other_weight: Array,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def hist_even(
    src: Array,
    *,
    bins: int = 256,
    lower: int | None = None,
    upper: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def transpose(
    src: Array,
    *,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def flip(
    src: Array,
    *,
    axis: Literal["x", "y", "both"] = "x",
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def pyramid_build(
    src: Array,
    *,
    layers: int = 5,
    out: Array | Iterable[Array] | None = None,
) -> list[Array]: ...

def pyramid_layer(
    src: Array,
    layer: Array | Sequence[Array] | None = None,
    *,
    height: int = 150,
    width: int = 200,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def box_filter(
    src: Array,
    *,
    size: int = 3,
    width: int | None = None,
    height: int | None = None,
    anchor_x: int = -1,
    anchor_y: int = -1,
    to: Literal["same", "f32"] = "same",
    border: Literal["constant", "replicate", "reflect", "reflect101", "wrap"] = "replicate",
    border_value: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def filter2d(
    src: Array,
    kernel: Array,
    *,
    anchor_x: int = -1,
    anchor_y: int = -1,
    to: Literal["same", "f32"] = "same",
    border: Literal["constant", "replicate", "reflect", "reflect101", "wrap"] = "replicate",
    border_value: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def sep_filter2d(
    src: Array,
    kernel_x: Array,
    kernel_y: Array,
    *,
    anchor_x: int = -1,
    anchor_y: int = -1,
    to: Literal["same", "f32"] = "same",
    border: Literal["constant", "replicate", "reflect", "reflect101", "wrap"] = "replicate",
    border_y: Literal["constant", "replicate", "reflect", "reflect101", "wrap"] | None = None,
    border_value: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def remap(
    src: Array,
    map_x: Array,
    map_y: Array,
    *,
    interp: Literal["nearest", "linear", "cubic"] = "linear",
    border: Literal["constant", "replicate", "reflect", "reflect101", "wrap"] = "replicate",
    widen: int = 0,
    border_value: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def resize(
    src: Array,
    *,
    height: int | None = None,
    width: int | None = None,
    interp: Literal["nearest", "linear", "cubic", "area"] = "linear",
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def warp(
    src: Array,
    matrix: Array,
    *,
    interp: Literal["nearest", "linear", "cubic"] = "linear",
    border: Literal["constant", "replicate", "reflect", "reflect101", "wrap"] = "constant",
    height: int | None = None,
    width: int | None = None,
    inverse: int = 0,
    border_value: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def convert_color(
    src: Array,
    chroma: Array | None = None,
    *,
    from_: Literal["gray", "bgr", "rgb", "bgra", "rgba", "nv12"] = "bgr",
    to: Literal["gray", "bgr", "rgb", "bgra", "rgba"] = "gray",
    encoding: Literal["bt601", "bt601_full", "bt709", "bt709_full"] = "bt601",
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def connectivity_mask(
    src: Array,
    *,
    lo: float | Sequence[float] = 0.0,
    hi: float | Sequence[float] = 0.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def match_template(
    src: Array,
    templ: Array,
    *,
    method: Literal["sqdiff", "sqdiff_normed", "ccorr", "ccorr_normed", "ccoeff", "ccoeff_normed"] = "ccorr_normed",
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

def nl_means(
    src: Array,
    *,
    search: int = 21,
    block: int = 7,
    h: float = 10.0,
    out: Array | Iterable[Array] | None = None,
) -> Array: ...

class CascadeDetectResult(_Result[Array]):
    dst: Array
    count: Array

def cascade_detect(
    src: Array,
    cascade: str | PathLike[str],
    *,
    scale_factor: float = 1.1,
    min_neighbours: int = 3,
    min_width: int = 0,
    min_height: int = 0,
    largest_only: int = 0,
    max_grouped: int = 65536,
    capacity: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> CascadeDetectResult[Array]: ...

class MatchPairsResult(_Result[Array]):
    matches: Array
    distance: Array
    counts: Array

def match_pairs(
    descriptors: Sequence[Array],
    pairs: Array | None = None,
    *,
    norm: Literal["l1", "l2", "hamming"] = "l2",
    ratio: float = 0.8,
    mutual: Literal["none", "nearest", "ratio"] = "nearest",
    max_distance: float | None = None,
    capacity: int | None = None,
    out: Array | Iterable[Array] | None = None,
) -> MatchPairsResult[Array]: ...

__all__ = [
    "match",
    "knn",
    "radius",
    "distances",
    "upload",
    "download",
    "set_to",
    "copy_to",
    "convert_to",
    "convert_fp16",
    "sum",
    "abs_sum",
    "sqr_sum",
    "min_max",
    "min_max_loc",
    "count_non_zero",
    "integral",
    "surf_hessian",
    "surf_maxima",
    "surf_refine",
    "surf_orient",
    "surf_describe",
    "surf",
    "surf_match",
    "min",
    "pow",
    "lshift",
    "blend_linear",
    "hist_even",
    "transpose",
    "flip",
    "pyramid_build",
    "pyramid_layer",
    "box_filter",
    "filter2d",
    "sep_filter2d",
    "remap",
    "resize",
    "warp",
    "convert_color",
    "connectivity_mask",
    "match_template",
    "nl_means",
    "cascade_detect",
    "match_pairs",
]
