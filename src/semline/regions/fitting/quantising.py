"""Quantise a linear layer's weights to a few levels, with little change to its outputs."""

import torch
from torch import Tensor, nn

_LARGEST = 63  # AVX2 adds two products of a weight and a byte in 16 bits
_DAMPING = 0.03  # of the mean variance, for directions that the sample hardly shows
_BLOCK = 128  # columns whose errors are passed on in one product


def quantise(weights: Tensor, steps: Tensor, moments: Tensor) -> Tensor:
    """[out, in] multiples of each row's step, by GPTQ (Frantar et al., ICLR 2023).

    The columns that are still to be rounded make up for each column's error, as far as the
    [in, in] second moments of the inputs let them.
    """
    order = moments.diagonal().argsort(descending=True)
    damped = moments[order][:, order].double()
    damped += _DAMPING * damped.diagonal().mean() * torch.eye(len(order))
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(damped))
    factor = torch.linalg.cholesky(inverse, upper=True).float()
    shares = factor / factor.diagonal()[:, None]
    columns = (weights / steps[:, None]).T[order].contiguous()
    for start in range(0, len(order), _BLOCK):
        end, errors = start + _BLOCK, []
        for index in range(start, min(end, len(order))):
            rounded = columns[index].round().clip(-_LARGEST, _LARGEST)
            errors.append(columns[index] - rounded)
            columns[index] = rounded
            columns[index + 1 : end].addr_(shares[index, index + 1 : end], errors[-1], alpha=-1)
        columns[end:] -= shares[start:end, end:].T @ torch.stack(errors)
    return columns[order.argsort()].T.to(torch.int8)


class QuantisedLinear(nn.Module):
    """A linear layer as a product of bytes. It can be exported, but torch cannot run it.

    step: between a row's levels, in standard deviations of its weights.
    """

    gains: Tensor
    levels: Tensor
    steps: Tensor

    def __init__(self, layer: nn.Linear, moments: Tensor, step: float) -> None:
        super().__init__()
        # A few input channels are far larger than the rest; the weights take over half of that.
        variances = moments.diagonal()
        gains = (variances + _DAMPING * variances.median()) ** -0.25
        weights = layer.weight.detach() / gains
        steps = torch.maximum(step * weights.std(1), weights.abs().amax(1) / _LARGEST)
        levels = quantise(weights, steps, moments * gains.outer(gains))
        self.register_buffer("gains", gains)
        self.register_buffer("levels", levels.T.contiguous())
        self.register_buffer("steps", steps)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs * self.gains
        # The runtime has one scale for all tokens, of which a few are far larger than the rest.
        peaks = inputs.abs().amax(-1, keepdim=True)
        product = torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs / peaks, self.levels, self.steps),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.steps)),
            version=1,
        )
        return product * peaks + self.bias
