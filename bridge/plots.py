"""The learning curve and the distribution of relevance scores."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from logicqa.logic.files import FilePath, atomic_path


def plot_learning_curve(history: Sequence[Mapping[str, float]], path: FilePath) -> None:
    def get_series(name: str) -> tuple[list[float], list[float]]:
        return [log["step"] for log in history if name in log], [log[name] for log in history if name in log]

    has_evaluations = any("eval_accuracy" in log for log in history)
    figure = Figure((10 if has_evaluations else 6, 4), layout="constrained")
    loss_axes = figure.add_subplot(1, 1 + has_evaluations, 1, xlabel="Step", ylabel="Loss")
    steps, losses = get_series("loss")
    window = max(1, len(steps) // 30)
    loss_axes.plot(steps, losses, color="C0", alpha=0.25)
    loss_axes.plot(steps[window - 1 :], np.convolve(losses, np.ones(window) / window, "valid"), "C0", label="training")
    if has_evaluations:
        loss_axes.plot(*get_series("eval_loss"), "C1o--", label="dev")
        figure.add_subplot(1, 2, 2, xlabel="Step", ylabel="Dev accuracy (%)").plot(
            *get_series("eval_accuracy"), "C1o--"
        )
    loss_axes.legend()
    _save_figure(figure, path)


def plot_relevance(
    scores: Mapping[str, Sequence[Sequence[float]]], iterations: int, threshold: float, path: FilePath
) -> None:
    """A histogram for each iteration, stacked by rule. `scores` holds each rule's candidates' relevances."""
    figure = Figure((5 * iterations, 4), layout="constrained")
    for iteration in range(iterations):
        axes = figure.add_subplot(1, iterations, iteration + 1, xlabel="Relevance", ylabel="Candidates")
        by_rule = [[candidate[iteration] for candidate in candidates] for candidates in scores.values()]
        axes.hist(by_rule or [[]], bins=50, range=(0, 1), stacked=True, label=list(scores))
        axes.axvline(threshold, color="black", linestyle="--", label="admitted above")
        axes.set_title(f"Iteration {iteration + 1}")
        axes.legend()
    _save_figure(figure, path)


def _save_figure(figure: Figure, path: FilePath) -> None:
    with atomic_path(path) as temporary:
        figure.savefig(temporary, dpi=120)
