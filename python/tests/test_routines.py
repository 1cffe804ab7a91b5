"""The package's functions."""

from __future__ import annotations

import random
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import cvparity
from conftest import Program
from cvparity._host.library import ROUTINES
from cvparity._host.views import Matrix, Tensor
from cvparity._stubs import stubs

CASES_EACH = 12
CASCADE = Path("/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml")
IMAGE = np.random.default_rng(1).integers(0, 256, (12, 10, 3), np.uint8)
ROWS = np.random.default_rng(2).random((9, 4), np.float32)


def is_cheap(case: str) -> bool:
    sizes = [int(size) for size in re.findall(r"/(?:rows|cols|nq|nt|n|m|len)=(\d+)", case)]
    return "drill=" not in case and bool(sizes) and max(sizes) <= 160


def test_seeded_cases_of_every_routine_pass_their_judges(program: Program) -> None:
    listed = [case for case in program("list").text.split() if is_cheap(case)]
    chosen = []
    for name in ROUTINES.keys() - {"cascade_detect"}:
        chosen += random.Random(name).sample([case for case in listed if case.startswith(name + "/")], CASES_EACH)
    results = cvparity.check(Path(__file__).with_name("passing_on.py"), *chosen, shrink=0)
    assert [result for result in results if result.verdict != "pass"] == []
    assert len(results) == len(chosen)


@pytest.mark.skipif(not CASCADE.exists(), reason="needs opencv-data")
def test_cascade_detect_agrees_with_run(program: Program) -> None:
    image = np.random.default_rng(3).integers(0, 256, (60, 70), np.uint8)
    (program.folder / "a.pgm").write_bytes(b"P5 70 60 255\n" + image.tobytes())
    # With such thresholds, every window passes.
    cascade = program.folder / "open.xml"
    cascade.write_text(re.sub(r"(<stageThreshold>)[^<]*", r"\g<1>-1000", CASCADE.read_text()))
    words = ["src=a.pgm", "cascade=open.xml", "min_neighbours=0", "--backend=ref", "--out=ran"]
    assert program("run", "cascade_detect", *words).code == 0
    (table,) = [path for path in (program.folder / "ran").glob("*.csv") if path.name != "run.csv"]
    expected = np.loadtxt(table, int, delimiter=",", skiprows=1)

    objects, count = cvparity.cascade_detect(image, cascade, min_neighbours=0)
    assert count.item() == len(expected) > 0
    np.testing.assert_array_equal(objects[: count.item()], expected)
    with pytest.raises(TypeError, match="path"):
        cvparity.cascade_detect(image, np.zeros((1, 1), np.int32))


def test_a_short_list_is_enlarged_on_the_host() -> None:
    image = np.random.default_rng(4).integers(0, 256, (40, 40), np.uint8).repeat(4, 0).repeat(4, 1)
    found = cvparity.surf(image, threshold=0, layers=6)
    assert 0 < found.found_count.item() <= len(found.found_keypoints)
    short = cvparity.surf(image, threshold=0, layers=6, capacity=3)
    assert (len(short.found_keypoints), short.found_count.item()) == (3, found.found_count.item())


def test_f16_columns_match_by_cosine() -> None:
    columns = np.random.default_rng(5).normal(size=(256, 40))
    columns = (columns / np.linalg.norm(columns, axis=0)).astype(np.float16)
    found = cvparity.knn(columns.T[:9], columns.T, k=3)
    cosines = columns.T[:9].astype(float) @ columns.astype(float)
    np.testing.assert_allclose(1 - found.distance**2 / 2, -np.sort(-cosines)[:, :3], atol=2**-10)
    widened = columns.T.astype(np.float32)
    np.testing.assert_array_equal(found.index, cvparity.knn(widened[:9], widened, k=3).index)
    with pytest.raises(ValueError, match="need l2"):
        cvparity.knn(columns.T, columns.T, norm="l1")


def test_a_frame_is_converted_resized_and_warped() -> None:
    rgb = cvparity.convert_color(IMAGE, from_="bgr", to="rgb")
    np.testing.assert_array_equal(rgb, IMAGE[:, :, ::-1])
    halved = cvparity.resize(rgb, height=6, width=5, interp="area")
    np.testing.assert_array_equal(halved, np.rint(rgb.reshape(6, 2, 5, 2, 3).mean((1, 3))))
    moved = cvparity.warp(rgb, np.array([[1.0, 0, 2], [0, 1, 0]]), border="wrap")
    np.testing.assert_array_equal(moved, np.roll(rgb, 2, 1))
    luma, neutral = IMAGE[:, :, 0], np.full((6, 5, 2), 128, np.uint8)
    decoded = cvparity.convert_color(luma, neutral, from_="nv12", to="rgb", encoding="bt709_full")
    np.testing.assert_array_equal(decoded, luma[:, :, None].repeat(3, 2))


def unaligned(array: Any) -> Any:
    moved = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)
    moved[...] = array
    return moved


class Foreign:
    def __init__(self, array: Any) -> None:
        self.array = array

    def __dlpack__(self, **keywords: Any) -> object:
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self) -> object:
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "i4", "f4", "f8", ">u2", ">f8"])
def test_any_strides_give_the_right_result(dtype: str) -> None:
    draw = random.Random(dtype)
    for _ in range(150):
        view = IMAGE.astype(dtype)[tuple(slice(draw.randrange(2), None, draw.choice([1, 1, 2, -1])) for _ in range(3))]
        for change in [
            lambda a: a.swapaxes(0, 1),
            lambda a: a[:, :, 0],
            lambda a: np.broadcast_to(a[:1], a.shape),
            unaligned,
            np.asfortranarray,
            lambda a: a[:0],
        ]:
            view = change(view) if draw.random() < 0.25 else view
        expected = view.swapaxes(0, 1)
        np.testing.assert_array_equal(cvparity.transpose(view).reshape(expected.shape), expected)


def test_any_dlpack_array_is_taken() -> None:
    for view in (IMAGE, IMAGE[2:5, 1:7], IMAGE[:, ::2]):
        np.testing.assert_array_equal(cvparity.flip(Foreign(view), axis="y"), view[::-1])


@pytest.mark.parametrize("is_written", [False, True])
def test_a_lent_tensor_shows_the_matrix_itself(is_written: bool) -> None:
    view = IMAGE.astype(np.int16)[2:9, 1:6]
    tensor = Tensor(Matrix(view.ctypes.data, 7, 5, view.strides[0], 3, "s16", False), is_written, 0, 0)
    seen = np.from_dlpack(tensor)
    assert (seen.ctypes.data, seen.shape, seen.strides, seen.dtype) == (view.ctypes.data, (7, 5, 3), view.strides, "i2")
    if np.lib.NumpyVersion(np.__version__) >= "2.3.0":
        assert seen.flags.writeable == is_written
    np.testing.assert_array_equal(cvparity.copy_to(tensor), view)  # through the capsule without a version


def test_a_device_tensor_is_lent_only_on_the_suites_stream() -> None:
    tensor = Tensor(Matrix(256, 1, 1, 1, 1, "u8", True), True, 1, 4096)
    assert tensor.__dlpack_device__() == (2, 1)
    assert "dltensor" in repr(tensor.__dlpack__(stream=4096))
    with pytest.raises(BufferError, match="stream"):
        tensor.__dlpack__(stream=1)


def test_device_tensors_never_reach_the_reference() -> None:
    def on_device(address: int, device: int) -> Tensor:
        return Tensor(Matrix(address, 2, 2, 2, 1, "u8", True), True, device, 1)

    with pytest.raises(TypeError, match="out="):
        cvparity.flip(on_device(256, 0))
    with pytest.raises(ValueError, match="another library or device"):
        cvparity.flip(on_device(256, 0), out=on_device(512, 1))
    with pytest.raises((RuntimeError, ValueError), match=r"CUDA|device"):
        cvparity.flip(on_device(256, 999), out=on_device(512, 999))


def test_outputs_are_written_in_place() -> None:
    canvas = np.zeros((20, 20, 3), np.uint8)
    window = canvas[1:13, 2:12]
    assert cvparity.flip(IMAGE, out=window) is window
    np.testing.assert_array_equal(window, IMAGE[:, ::-1])
    assert canvas.sum() == IMAGE.sum()

    assert cvparity.set_to(window, IMAGE[:, :, 0] > 99, value=(1, 2, 3)) is window
    np.testing.assert_array_equal(window, np.where(IMAGE[:, :, :1] > 99, (1, 2, 3), IMAGE[:, ::-1]))


def test_a_masked_copy_starts_from_zero() -> None:
    mask = IMAGE[:, :, 0] > 99
    np.testing.assert_array_equal(cvparity.copy_to(IMAGE, mask=mask), IMAGE * mask[:, :, None])


def test_results_have_names() -> None:
    index, distance = found = cvparity.knn(ROWS, ROWS, k=1)
    assert found.index is index
    assert (index.ravel().tolist(), distance.max()) == (list(range(9)), 0)
    assert cvparity.knn(ROWS, [ROWS], k=1)._fields == ("index", "distance", "image")
    assert cvparity.knn(ROWS, ROWS, k=1, out=found).distance is distance


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: cvparity.knn(ROWS.astype("f8"), ROWS), ValueError, "query: is f64"),
        (lambda: cvparity.knn(ROWS, ROWS[:, :3]), ValueError, "train: is 9 x 3"),
        (lambda: cvparity.knn(ROWS, None), TypeError, "train"),
        (lambda: cvparity.knn(ROWS, []), TypeError, "train"),
        (lambda: cvparity.knn(ROWS, [ROWS, None]), TypeError, "train"),
        (lambda: cvparity.knn(ROWS, [ROWS, ROWS], np.ones((9, 9), bool)), ValueError, "one for each"),
        (lambda: cvparity.knn(ROWS, ROWS, k=0), ValueError, "k: 0 is not"),
        (lambda: cvparity.knn(ROWS, ROWS, k=1.5), ValueError, "whole number"),
        (lambda: cvparity.knn(ROWS, ROWS, k="2"), TypeError, "k: must be a number"),
        (lambda: cvparity.knn(ROWS, ROWS, norm="l3"), ValueError, "one of l1, l2, hamming"),
        (lambda: cvparity.knn(ROWS, ROWS, out=np.zeros((9, 2), "i4")), ValueError, "no array for distance"),
        (lambda: cvparity.radius(ROWS, ROWS), ValueError, "limit"),
        (lambda: cvparity.flip(ROWS.astype("c8")), TypeError, "dtype"),
        (lambda: cvparity.flip(ROWS > 0), TypeError, "dtype"),
        (lambda: cvparity.flip("picture.png"), TypeError, "no array of numbers"),
        (lambda: cvparity.flip(np.ma.masked_less(ROWS, 0.5)), TypeError, "mask"),
        (lambda: cvparity.flip(list(np.ma.masked_less(ROWS, 0.5))), TypeError, "mask"),
        (lambda: cvparity.flip(IMAGE[None]), ValueError, "4 dimensions"),
        (lambda: cvparity.flip(IMAGE.transpose(2, 0, 1)), ValueError, "10 channels"),
        (lambda: cvparity.flip(ROWS, out=ROWS.copy()[::-1]), ValueError, "in place"),
        (lambda: cvparity.flip(ROWS, out=(ROWS.copy(), ROWS.copy())), ValueError, "has 2 arrays"),
        (lambda: cvparity.hist_even(IMAGE[..., 0], out=np.zeros((1, 9), "i8")), ValueError, "must be 1 x 256"),
        (lambda: cvparity.set_to(np.frombuffer(bytes(4), "u1")), ValueError, "read-only|writable"),
        (lambda: cvparity.set_to(IMAGE.copy(), value=(1, 2)), ValueError, "2 values for 3 channels"),
        (lambda: cvparity.lshift(IMAGE, count=8), ValueError, "count"),
        (lambda: cvparity.pyramid_layer(IMAGE, [IMAGE] * 99), ValueError, "at most"),
    ],
)
def test_a_wrong_call_names_its_cause(call: Callable[[], object], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        call()


def test_any_arrays_give_a_result_or_an_exception() -> None:
    draw = random.Random(5)
    outcomes = set()
    for name in ROUTINES:
        names = [field.identifier for field in ROUTINES[name].fields if field.is_input and not field.is_loaded]
        for _ in range(60):
            shapes = [[draw.choice([0, 1, 2, 3, 7]) for _ in range(draw.choice([1, 2, 2, 3]))] for _ in names]
            arrays = [np.ones(shape, draw.choice(["u1", "f4", "i4", "u4", "i8", "f2"])) for shape in shapes]
            try:
                getattr(cvparity, name)(**dict(zip(names, arrays)))
                outcomes.add("result")
            except (TypeError, ValueError):
                outcomes.add("exception")
    assert outcomes == {"result", "exception"}


def test_a_call_owes_nothing_to_the_one_before() -> None:
    draw, values = random.Random(7), np.random.default_rng(7)
    k = np.array(1)  # one object, whose value changes
    for _ in range(400):
        k[...], norm, rows = draw.choice([1, 1, 2]), draw.choice(["l1", "l1", "l2"]), draw.choice([3, 3, 4])
        query, train = values.random((2, rows, draw.choice([5, 8])), np.float32)[:, :, :5]
        mask = np.eye(rows) == 0 if draw.random() < 0.3 else None
        apart = np.linalg.norm(query[:, None] - train, int(norm[1]), axis=2) + (0 if mask is None else ~mask * 99)
        is_list = draw.random() < 0.2
        found = cvparity.knn(query, [train] if is_list else train, mask, k=k, norm=norm)
        assert len(found) == 2 + is_list
        np.testing.assert_allclose(found.distance, np.sort(apart)[:, :k], 1e-5)


def test_a_keyword_that_is_left_out_is_forgotten() -> None:
    cvparity.radius(ROWS, ROWS, limit=1)
    with pytest.raises(ValueError, match="limit"):
        cvparity.radius(ROWS, ROWS)


def test_pytorch_tensors_on_the_host_go_to_the_reference() -> None:
    torch = pytest.importorskip("torch")
    image = torch.from_numpy(IMAGE).float()
    negated = torch.complex(image, image).conj().imag
    learnt = torch.nn.Parameter(image)
    for view in (image, image[2:9, 1:7], image[:, ::2, 1], image[:0], negated, negated[:1, :1, 0], learnt):
        turned = cvparity.transpose(view)
        assert turned.is_contiguous()
        assert torch.equal(turned, view.swapaxes(0, 1))
    with pytest.raises(ValueError, match="in place"):
        cvparity.set_to(negated[:1, :1, 0])
    with pytest.raises(TypeError, match="dtype"):
        cvparity.flip(image.bfloat16())


def test_calls_keep_no_reference() -> None:
    rows = ROWS.copy()
    before = sys.getrefcount(rows)
    index, _ = cvparity.knn(rows, rows[::-1])
    with pytest.raises(ValueError, match="train"):
        cvparity.knn(rows, [rows, IMAGE])
    assert sys.getrefcount(rows) == before
    alone = np.empty(1)
    assert sys.getrefcount(index) == sys.getrefcount(alone)


def test_threads_may_call_at_once() -> None:
    with ThreadPoolExecutor(4) as pool:
        sums = pool.map(lambda value: cvparity.sum(np.full((50, 50), value, np.uint8)).item(), range(200))
        assert list(sums) == [2500 * value for value in range(200)]


def test_the_stubs_are_current(root: Path) -> None:
    written = (root / "python/cvparity/routines.pyi").read_text()
    assert written == stubs(), "run: python -m cvparity._stubs > python/cvparity/routines.pyi"
