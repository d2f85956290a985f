"""Newton's method for the two convex losses: softmax over a question's candidates, and logistic."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Loss = Callable[[Array], tuple[float, Array, Array]]  # weights -> value, gradient, Hessian


def softmax_loss(signals: Array, starts: NDArray[np.intp], target: Array, importance: Array) -> Loss:
    """Rows from each of `starts` on are one question's candidates. Its `target` sums to 1."""
    question = np.repeat(np.arange(len(starts)), np.diff([*starts, len(signals)]))
    row_importance = importance[question].astype(np.float32)

    def loss(weights: Array) -> tuple[float, Array, Array]:
        score = signals @ weights.astype(np.float32)
        score -= np.maximum.reduceat(score, starts)[question]
        score -= np.log(np.add.reduceat(np.exp(score), starts))[question]
        weighted = signals * np.exp(score)[:, None]
        means = np.add.reduceat(weighted, starts)
        hessian = (signals.T * row_importance) @ weighted - (means.T * importance) @ means
        gradient = (row_importance * (np.exp(score) - target)) @ signals
        return -float((row_importance * target) @ score), gradient, hessian

    return loss


def logistic_loss(signals: Array, truth: NDArray[np.bool_], importance: Array) -> Loss:
    def loss(weights: Array) -> tuple[float, Array, Array]:
        odds = signals @ weights
        chance = 1 / (1 + np.exp(-odds))
        hessian = (signals.T * (importance * chance * (1 - chance))) @ signals
        value = importance @ (np.logaddexp(0, odds) - truth * odds)
        return float(value), (importance * (chance - truth)) @ signals, hessian

    return loss


def minimise(loss: Loss, start: Array, penalty: float) -> Array:
    """With an L2 penalty. A step that makes things worse is halved."""
    weights, step, lowest = start, np.zeros_like(start), np.inf
    for _ in range(50):
        value, gradient, hessian = loss(weights - step)
        value += penalty / 2 * float((weights - step) @ (weights - step))
        if value > lowest + 1e-5:
            step = step / 2
            continue
        weights = weights - step
        if lowest - value < 1e-4:
            break
        lowest = value
        step = np.linalg.solve(hessian + penalty * np.eye(len(weights)), gradient + penalty * weights)
    return weights
