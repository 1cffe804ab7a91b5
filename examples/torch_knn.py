"""PyTorch's cdist and topk as a knn. cdist takes L2 distances from a matrix product, so it needs a tolerance.

cvparity bench knn/len=128/nq=4096/nt=4096 --backend examples/torch_knn.py --against gpu --tolerance 1e-3
"""

import torch

TENSORS = "torch"


def knn(query: torch.Tensor, train: torch.Tensor, index: torch.Tensor, distance: torch.Tensor, k: int) -> None:
    if query.dtype != torch.float32 or len(train) < k:
        raise NotImplementedError("f32 only, and at least k train rows")
    nearest = torch.cdist(query, train).topk(k, largest=False)
    distance.copy_(nearest.values)
    index.copy_(nearest.indices)
