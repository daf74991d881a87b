import pytest
import torch

from logicqa.neural.layers import Dropout


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(25_001, 4, requires_grad=True)
    dropped = Dropout(rate)(ones)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    assert torch.equal(torch.autograd.grad(dropped.sum(), ones)[0], dropped)
    assert Dropout(rate).eval()(ones) is ones
