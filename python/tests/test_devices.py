"""PyTorch and CuPy tensors on a GPU. Each test is skipped without its library or a device."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

import cvparity

RANDOM = np.random.default_rng(6)
IMAGE = RANDOM.integers(0, 256, (90, 70, 3), np.uint8)
GREY = np.ascontiguousarray(IMAGE[:, :, 0])
ROWS = RANDOM.integers(0, 256, (300, 32), np.uint8)
CASCADE = Path("/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml")


class Device(NamedTuple):
    name: str
    library: Any
    put: Callable[[Any], Any]
    get: Callable[[Any], Any]
    delay: Callable[[], object]


@pytest.fixture(params=["torch", "cupy"])
def device(request: pytest.FixtureRequest) -> Iterator[Device]:
    """With a current stream that the default stream does not wait for."""
    library = pytest.importorskip(request.param)
    if not library.cuda.is_available():
        pytest.skip("no CUDA device")
    if request.param == "torch":
        with library.cuda.stream(library.cuda.Stream()):
            yield Device(
                "torch",
                library,
                lambda array: library.from_numpy(array).cuda(),
                lambda tensor: tensor.cpu().numpy(),
                lambda: library.cuda._sleep(10**8),
            )
    else:
        source = 'extern "C" __global__ void spin() { for (auto end = clock64() + 100000000; clock64() < end;); }'
        spin = library.RawKernel(source, "spin")
        with library.cuda.Stream(non_blocking=True):
            yield Device("cupy", library, library.asarray, library.asnumpy, lambda: spin((1,), (1,), ()))


CALLS: dict[str, Callable[[Callable[[Any], Any]], Any]] = {
    "knn": lambda put: cvparity.knn(put(ROWS[:50]), put(ROWS), k=3, norm="hamming"),
    "collection": lambda put: cvparity.match(put(ROWS[:9]), [put(ROWS[9:99]), put(ROWS[99:])], norm="l1"),
    "pairs": lambda put: cvparity.match_pairs([put(ROWS[:70]), put(ROWS[40:])], np.array([[1, 0], [0, 1]])),
    "window": lambda put: cvparity.transpose(put(IMAGE)[3:77, 1:60]),
    "steps": lambda put: cvparity.flip(put(IMAGE)[::2, ::3, 1], axis="both"),
    "swapped": lambda put: cvparity.integral(put(GREY).T),
    "masked": lambda put: cvparity.copy_to(put(IMAGE), mask=put(GREY > 99)),
    "in place": lambda put: cvparity.set_to(put(IMAGE.copy())[5:9], value=(1, 2, 3)),
    "histogram": lambda put: cvparity.hist_even(put(GREY), bins=16),
    "pyramid": lambda put: cvparity.pyramid_build(put(IMAGE), layers=3),
    "empty": lambda put: cvparity.count_non_zero(put(GREY)[:0]),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_gpu_agrees_with_the_reference(device: Device, name: str) -> None:
    results = [CALLS[name](put) for put in (device.put, np.asarray)]
    got, expected = [result if isinstance(result, (tuple, list)) else [result] for result in results]
    assert len(got) == len(expected)
    for tensor, array in zip(got, expected):
        np.testing.assert_array_equal(device.get(tensor), array, strict=True)


def test_calls_follow_the_current_stream(device: Device) -> None:
    source, late, out = device.put(GREY), device.put(np.zeros_like(GREY)), device.put(np.zeros_like(GREY))
    for _ in range(2):  # the first round loads kernels, which waits for the device
        late[...] = 0
        device.delay()
        late[...] = source
        cvparity.flip(late, out=out)
        np.testing.assert_array_equal(device.get(out), GREY[:, ::-1])


def test_reversed_rows_are_copied(device: Device) -> None:
    if device.name == "torch":
        pytest.skip("PyTorch has no negative strides")
    values = GREY.astype(np.float32)
    np.testing.assert_array_equal(device.get(cvparity.copy_to(device.put(values)[::-1])), values[::-1])


def test_transfers_cross_between_the_memories(device: Device) -> None:
    uploaded = cvparity.upload(IMAGE, blocking=1, out=device.put(np.zeros_like(IMAGE)))
    np.testing.assert_array_equal(cvparity.download(uploaded, blocking=1), IMAGE, strict=True)
    with pytest.raises(ValueError, match="its memory is host"):
        cvparity.knn(ROWS, device.put(ROWS))


@pytest.mark.skipif(not CASCADE.exists(), reason="needs opencv-data")
def test_a_cascade_is_brought_to_the_device(device: Device) -> None:
    count = cvparity.cascade_detect(device.put(GREY), CASCADE, min_neighbours=0).count
    assert count.item() == cvparity.cascade_detect(GREY, CASCADE, min_neighbours=0).count.item()


def test_a_function_passes_the_drills_on_the_device(device: Device) -> None:
    def transpose(src: Any, dst: Any) -> None:
        dst[...] = src.swapaxes(0, 1)

    cases = "transpose/type=f32/cn=3/rows=33/cols=70/layout=roi/drill=none,late,threads,refusals"
    results = cvparity.check(transpose, cases, "transpose/rows=0", tensors=device.name, shrink=0)
    assert [result.verdict for result in results] == ["pass"] * 5
