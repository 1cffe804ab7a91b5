"""knn and match_pairs by PyTorch's cdist. That takes L2 distances from a matrix product, so it needs a tolerance.

cvparity bench knn/len=128/nq=4096/nt=4096 --backend examples/torch_matchers.py --against gpu --tolerance 1e-3
"""

import torch

TENSORS = "torch"
MOST_DISTANCES = 2**30  # at a time


def knn(query: torch.Tensor, train: torch.Tensor, index: torch.Tensor, distance: torch.Tensor, k: int) -> None:
    if query.dtype != torch.float32 or len(train) < k:
        raise NotImplementedError("f32 only, and at least k train rows")
    nearest = torch.cdist(query, train).topk(k, largest=False)
    distance.copy_(nearest.values)
    index.copy_(nearest.indices)


def mutual_nearest(queries: torch.Tensor, trains: torch.Tensor, ratio: float) -> tuple[torch.Tensor, ...]:
    """For each query of a batch of pairs: its least distance, the train row at it, and whether the two match."""
    distances = torch.cdist(queries, trains)
    nearest, row = distances.min(2)
    is_mutual = distances.argmin(1).gather(1, row) == torch.arange(row.shape[1], device=row.device)
    second = distances.scatter_(2, row.unsqueeze(2), torch.inf).amin(2)
    return nearest, row, is_mutual & (nearest.double() < ratio * second.double())


def match_pairs(
    descriptors: list[torch.Tensor], matches: torch.Tensor, distance: torch.Tensor, counts: torch.Tensor, ratio: float
) -> None:
    if len({image.shape for image in descriptors}) != 1 or min(len(descriptors), len(descriptors[0])) < 2 or ratio >= 1:
        raise NotImplementedError("two or more images of one size, with two or more rows, and a ratio test")
    images = torch.stack(descriptors).float()
    rows = images.shape[1]
    pairs = torch.triu_indices(len(images), len(images), 1, device=images.device)
    batches = pairs.split(max(MOST_DISTANCES // rows**2, 1), dim=1)
    found = [mutual_nearest(images[batch[0]], images[batch[1]], ratio) for batch in batches]
    nearest, row, is_match = (torch.cat([batch[part] for batch in found]).flatten() for part in range(3))
    counts.copy_(is_match.view(-1, rows).sum(1, keepdim=True))

    # A sort brings the matches forward; indexing by the mask would wait for the device.
    order = is_match.byte().argsort(descending=True, stable=True)[: len(matches)]
    is_filled = is_match[order].unsqueeze(1)
    matches.fill_(-1)
    matches[: len(order)] = torch.stack([order // rows, order % rows, row[order]], 1).where(is_filled, -1)
    distance.fill_(torch.inf)
    distance[: len(order)] = nearest[order].unsqueeze(1).where(is_filled, torch.inf)
