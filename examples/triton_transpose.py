"""A Triton kernel with two tunables.

cvparity check --backend examples/triton_transpose.py --define TILE=64,32 --define WARPS=4,8
"""

import torch
import triton
import triton.language as tl

TENSORS = "torch"


# Sizes and addresses vary from case to case, and each specialisation would be compiled anew.
@triton.jit(do_not_specialize=["rows", "cols", "src_pitch", "dst_pitch"], do_not_specialize_on_alignment=["src", "dst"])
def move_tile(src, dst, rows, cols, src_pitch, dst_pitch, TILE: tl.constexpr):  # noqa: ANN001, ANN201
    # One long grid, since a grid's second dimension ends at 65535.
    tile = tl.program_id(0).to(tl.int64)
    tiles_across = tl.cdiv(cols, TILE)
    row = tile // tiles_across * TILE + tl.arange(0, TILE)[:, None]
    col = tile % tiles_across * TILE + tl.arange(0, TILE)[None, :]
    inside = (row < rows) & (col < cols)
    values = tl.load(src + row * src_pitch + col, mask=inside)
    tl.store(dst + col * dst_pitch + row, values, mask=inside)


def transpose(src: torch.Tensor, dst: torch.Tensor, TILE: int = 64, WARPS: int = 4) -> None:
    if src.ndim != 2:
        raise NotImplementedError("one channel only")
    rows, cols = src.shape
    tiles = triton.cdiv(rows, TILE) * triton.cdiv(cols, TILE)
    if tiles:
        move_tile[(tiles,)](src, dst, rows, cols, src.stride(0), dst.stride(0), TILE, num_warps=WARPS)
