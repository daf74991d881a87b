import pytest
import torch

from logicqa.neural.scoring import compute_choice_losses


@pytest.mark.parametrize("smoothing", [0.0, 0.25])
def test_the_loss_ignores_absent_options(smoothing):
    scores = torch.tensor([[0.3, -1.0, 2.0], [1.0, 0.5, -torch.inf]], requires_grad=True)
    losses = compute_choice_losses(scores, torch.tensor([2, 1]), smoothing)
    expected = [
        torch.nn.functional.cross_entropy(row, torch.tensor(label), label_smoothing=smoothing)
        for row, label in ((scores[0], 2), (scores[1, :2], 1))
    ]
    torch.testing.assert_close(losses, torch.stack(expected))
    torch.testing.assert_close(*(torch.autograd.grad(sum(each), scores) for each in (losses, expected)))
