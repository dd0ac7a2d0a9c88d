import pytest
import torch
import torch.nn.functional as F
from torchvision.ops import batched_nms, box_iou, nms, roi_align

from roomsmith.segment import boxes as box_ops
from roomsmith.segment.pooling import Pooler

WIDTH, HEIGHT = 672, 512


def random_boxes(seed, *shape):
    generator = torch.Generator().manual_seed(seed)
    corners = torch.rand(*shape, 2, 2, generator=generator) ** 2 * torch.tensor([WIDTH, HEIGHT])
    return corners.sort(dim=-2).values.flatten(-2)


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(("levels", "bins", "merge"), [(4, 7, 1), (4, 14, 1), (1, 7, 2)])
def test_pooling_and_its_gradient_equal_torchvisions(dense, levels, bins, merge):
    torch.manual_seed(0)
    maps = [torch.randn(2, 3, HEIGHT >> n, WIDTH >> n, requires_grad=True) for n in range(2, 2 + levels)]
    boxes = random_boxes(1, 2, 40)
    boxes[0, :4] = torch.tensor(
        [[0, 0, WIDTH, HEIGHT], [9, 9, 9, 9], [0, 100, WIDTH, 102], [WIDTH - 1, HEIGHT - 1, WIDTH, HEIGHT]]
    )
    pooler = Pooler(maps, stride=4)
    pooler.dense = dense
    ours = pooler(boxes, bins, merge).permute(0, 3, 1, 2)

    each = [
        roi_align(m, list(boxes), bins * merge, 1 / (4 << n), 0, aligned=True) for n, m in enumerate(maps)
    ]
    side = box_ops.area(boxes).sqrt().flatten()
    level = torch.bucketize(side, torch.tensor([112, 224, 448])).clamp(max=levels - 1)
    theirs = F.avg_pool2d(torch.stack(each)[level, torch.arange(len(level))], merge)
    assert len(level.unique()) == levels
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    push = torch.randn_like(ours)
    gradients = [torch.autograd.grad(pooled, maps, push) for pooled in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=0)


@pytest.mark.parametrize("seed", range(3))
def test_decoding_undoes_encoding(seed):
    reference = random_boxes(seed, 2, 50) + torch.tensor([0, 0, 20, 20])
    target = random_boxes(seed + 9, 2, 50) + torch.tensor([0, 0, 20, 20])
    deltas = box_ops.encode(reference, target, (0.1, 0.2))
    decoded = box_ops.decode(reference, deltas, (0.1, 0.2), torch.full((2, 2), 1000.0))
    torch.testing.assert_close(decoded, target, atol=1e-2, rtol=0)
    torch.testing.assert_close(box_ops.overlaps(reference, target)[1], box_iou(reference[1], target[1]))


@pytest.mark.parametrize("rounds", [None, 8])
def test_suppression_equals_torchvisions(rounds):
    boxes, valid = random_boxes(0, 3, 200), torch.arange(200).expand(3, -1) % 7 > 0
    for row, keep in enumerate(box_ops.survivors(boxes, valid, 0.7, rounds)):
        index = valid[row].nonzero()[:, 0]
        assert 0 < keep.sum() < len(index)
        assert torch.equal(keep.nonzero()[:, 0], index[nms(boxes[row, index], -index.float(), 0.7)])


def test_a_long_chain_of_boxes_is_settled():
    boxes = torch.tensor([0.0, 0, 10, 10]) + torch.arange(50)[:, None] * torch.tensor([1, 0, 1, 0])
    (keep,) = box_ops.survivors(boxes[None], torch.ones(1, 50, dtype=torch.bool), 0.7)
    assert keep.tolist() == [True, False] * 25


@pytest.mark.parametrize(("floor", "count"), [(0.2, 30), (0.2, 10_000), (1.0, 30)])
def test_suppression_within_classes_equals_torchvisions(floor, count):
    boxes, scores = random_boxes(0, 200), torch.rand(200, 5, generator=torch.Generator().manual_seed(0))
    rows, labels = (scores > floor).nonzero(as_tuple=True)
    keep = batched_nms(boxes[rows], scores[rows, labels], labels, 0.5)[:count]
    ours = box_ops.best_of_each_class(boxes, scores, floor, 0.5, count)
    assert torch.equal(torch.stack(ours), torch.stack([rows[keep], labels[keep]]))
