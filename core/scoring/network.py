"""A small multi-layer perceptron in NumPy."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.arrays import Floats

# A batch: the inputs, and the function from the outputs to the gradient of the loss.
Batch = tuple[Floats, Callable[[Floats], Floats]]
_SLICE = 2048  # rows at a time, so that the hidden layers stay in the processor's cache


@dataclass(frozen=True)
class Network:
    """Linear layers with ReLU between them. The last row of a layer is its bias."""

    layers: list[Floats]

    def __call__(self, inputs: Floats) -> Floats:
        slices = range(0, max(len(inputs), 1), _SLICE)
        return np.concatenate([self._activations(inputs[start : start + _SLICE])[-1] for start in slices])

    def _activations(self, inputs: Floats) -> list[Floats]:
        activations = [inputs]
        for layer in self.layers:
            output = activations[-1] @ layer[:-1]
            output += layer[-1]
            activations.append(output if layer is self.layers[-1] else np.maximum(output, 0, out=output))
        return activations

    @classmethod
    def fit(
        cls,
        sizes: Sequence[int],
        batches: Iterator[Batch],
        steps: int,
        seed: int = 0,
        rate: float = 3e-3,
        decay: float = 0.05,
    ) -> "Network":
        """AdamW with a rate that falls to zero. scikit-learn's has no listwise or masked loss."""
        rng = np.random.default_rng(seed)
        layers = [(rng.normal(size=(a + 1, b)) / np.sqrt(a)).astype(np.float32) for a, b in pairwise(sizes)]
        network = cls(list(layers))
        means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        for step, (inputs, loss_gradient) in zip(range(steps), batches, strict=False):
            *activations, outputs = network._activations(inputs)
            error = loss_gradient(outputs).astype(np.float32)
            pace = rate * min((step + 1) / 50, 1 - step / steps)
            for depth in reversed(range(len(layers))):
                layer, below = layers[depth], activations[depth]
                gradient = np.vstack([below.T @ error, error.sum(axis=0)])
                if depth:
                    error = (error @ layer[:-1].T) * (below > 0)
                means[depth] += 0.1 * (gradient - means[depth])
                squares[depth] += 0.01 * (gradient * gradient - squares[depth])
                layer -= pace * (means[depth] / (np.sqrt(squares[depth]) + 1e-6) + decay * layer)
                # Weights of dead units decay into subnormal numbers, on which the processor crawls.
                for array in (layer, means[depth], squares[depth]) if step % 50 == 0 else ():
                    array[np.abs(array) < 1e-15] = 0
        return network


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
