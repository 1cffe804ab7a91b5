"""match_pairs, and the example that uses it."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

import cvparity

ROOT = Path(__file__).parents[2]


def by_numpy(queries: Any, train: Any, ratio: float) -> list[tuple[int, int]]:
    distances = np.abs(queries[:, None].astype(int) - train).sum(2)
    if len(train) < 2:
        return []
    first, second = np.sort(distances)[:, :2].T
    return [
        (query, row)
        for query, row in enumerate(distances.argmin(1))
        if first[query] < ratio * second[query] and distances[:, row].argmin() == query
    ]


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_listed_pairs_agree_with_numpy(dtype: type) -> None:
    draw = np.random.default_rng(6)
    images = [draw.integers(0, 9, (rows, 6), np.uint8)[:, ::2] for rows in (30, 0, 1, 17, 40)]
    for _ in range(3):  # calls of one shape share a plan, and must not share the pairs
        pairs = draw.integers(0, len(images), (12, 2), dtype)
        matches, distance, counts = cvparity.match_pairs(images, pairs, norm="l1", ratio=0.75)
        expected = [[i, *found] for i, (a, b) in enumerate(pairs) for found in by_numpy(images[a], images[b], 0.75)]
        assert matches[: counts.sum()].tolist() == expected != []
        assert (matches[counts.sum() :] == -1).all()
        assert np.isinf(distance[counts.sum() :]).all()
    assert len(cvparity.match_pairs(images, np.zeros((0, 0))).counts) == 0
    assert len(cvparity.match_pairs(images, np.array([])).counts) == 0
    with_blank = cvparity.match_pairs([np.array([]), images[0], images[4]], norm="l1")
    assert with_blank.counts.tolist() == [[0], [0], [len(by_numpy(images[0], images[4], 0.8))]]
    with pytest.raises(ValueError, match="names image 5, and there are 5"):
        cvparity.match_pairs(images, np.array([[0, 5]], dtype))


def test_the_example_draws_the_best_pair_of_a_folder(tmp_path: Path) -> None:
    for name in ("astronaut", "astronaut_warp", "chelsea_colour", "text"):
        shutil.copy(ROOT / f"datasets/images/{name}.png", tmp_path)
    Image.new("L", (99, 99)).save(tmp_path / "blank.JPG")
    words = [sys.executable, ROOT / "examples/match_folder.py", tmp_path, tmp_path / "drawn.bmp"]
    best, runner_up, *_ = subprocess.run(words, check=True, capture_output=True, text=True).stdout.splitlines()
    assert best.endswith("matches: astronaut.png and astronaut_warp.png")
    assert int(best.split()[0]) > 100 > 5 * int(runner_up.split()[0])
    drawn = np.asarray(Image.open(tmp_path / "drawn.bmp"))
    assert drawn.shape == (512, 1024, 3)
    assert (drawn.max(2) != drawn.min(2)).mean() > 0.05  # the photographs are grey, and the lines coloured
