"""Matches every pair of photographs in a folder, and draws the two that share most. Needs Pillow.

python examples/match_folder.py FOLDER matches.png

NumPy arrays go to the reference. Move the descriptors to the GPU, with PyTorch or CuPy, and they are matched there.
"""

import itertools
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageOps

import cvparity

if len(sys.argv) != 3:
    sys.exit(__doc__)
paths = sorted(path for path in Path(sys.argv[1]).iterdir() if path.suffix.lower() in (".jpg", ".jpeg", ".png"))
if len(paths) < 2:
    sys.exit(f"{sys.argv[1]} has fewer than two JPEG or PNG files")

photographs, places, descriptors = [], [], []
for path in paths:
    photograph = ImageOps.exif_transpose(Image.open(path))
    if photograph.mode.startswith("I"):  # 16 bits, which Pillow would clip
        photograph = Image.fromarray((np.asarray(photograph) >> 8).astype(np.uint8))
    photograph = photograph.convert("RGB")
    photograph.thumbnail((1200, 1200))
    found = cvparity.surf(np.asarray(photograph.convert("L")), threshold=500)
    count = found.found_count.item()
    photographs.append(photograph)
    places.append(found.found_keypoints[:count, :2])
    descriptors.append(found.found_descriptors[:count])

matches, _, counts = cvparity.match_pairs(descriptors, ratio=0.7)

pairs = list(itertools.combinations(range(len(paths)), 2))
ranked = np.argsort(-counts[:, 0], kind="stable")
for pair in ranked[:10]:
    print(f"{counts[pair, 0]:5} matches: {' and '.join(paths[image].name for image in pairs[pair])}")

first, second = pairs[ranked[0]]
left, right = photographs[first], photographs[second]
picture = Image.new("RGB", (left.width + right.width, max(left.height, right.height)))
picture.paste(left)
picture.paste(right, (left.width, 0))
pen = ImageDraw.Draw(picture, "RGBA")
for _, query, train in matches[matches[:, 0] == ranked[0]]:
    ends = [tuple(places[first][query]), tuple(np.add(places[second][train], (left.width, 0)))]
    colour = ImageColor.getrgb(f"hsv({360 * ends[0][1] / left.height:.0f}, 90%, 100%)")
    pen.line(ends, (*colour, 110))
    for x, y in ends:
        pen.ellipse((x - 2, y - 2, x + 2, y + 2), colour)
picture.save(sys.argv[2])
