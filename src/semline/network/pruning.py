"""Narrow a vision transformer's blocks, keeping what the next layer needs of each.

A block's attention and its MLP each end in a linear layer. Units are dropped in the order of the
optimal brain surgeon (Hassibi and Stork, NIPS 1992), which refits that layer by least squares.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from timm.models.vision_transformer import Block
from torch import Tensor, nn
from torch.nn import functional

from semline.core.errors import SemlineError

_DAMPING = 1e-3  # of the mean variance, for directions that the sample hardly shows


def _blocks(trunk: nn.Module, sizes: list[tuple[int, int]]) -> list[Any]:
    blocks: list[Any] = [module for module in trunk.modules() if isinstance(module, Block)]
    if len(blocks) != len(sizes):
        raise SemlineError(f"backbone.pruned: needs a row for each of {len(blocks)} ViT blocks")
    return blocks


def _keep_outputs(layer: nn.Linear, kept: Tensor) -> None:
    layer.weight, layer.bias = (nn.Parameter(p.detach()[kept]) for p in (layer.weight, layer.bias))
    layer.out_features = len(kept)


def _keep_inputs(layer: nn.Linear, scale: Tensor, moments: Tensor, size: int, count: int) -> Tensor:
    """Refit the layer to `count` units of `size` inputs each, and return those inputs' indices.

    moments: [in + 1, in + 1] of the inputs and a constant 1. scale: [out] how much each counts.
    """
    units = torch.arange(layer.in_features).view(-1, size)
    if count > len(units):
        raise SemlineError(f"backbone.pruned: {count} is more than the {len(units)} that it has")
    damping = _DAMPING * moments.diagonal()[:-1].mean() * torch.eye(len(moments))
    inverse = torch.linalg.inv(moments + damping)
    weights = torch.cat([layer.weight, layer.bias[:, None]], 1).double()
    while len(units) > count:
        saliency = scale.double().square() @ weights.square() / inverse.diagonal()
        least = int(saliency[units].sum(1).argmin())
        dropped = units[least]
        units = torch.cat([units[:least], units[least + 1 :]])
        # The other inputs stand in for the dropped ones, as far as they can predict them.
        regression = torch.linalg.solve(inverse[dropped][:, dropped], inverse[dropped])
        weights.addmm_(weights[:, dropped], regression, alpha=-1)
        inverse.addmm_(inverse[:, dropped], regression, alpha=-1)
    layer.weight = nn.Parameter(weights[:, units.flatten()].float())
    layer.bias = nn.Parameter(weights[:, -1].float())
    layer.in_features = count * size
    return units.flatten()


def _input_moments(
    trunk: nn.Module, layers: list[nn.Linear], batches: Iterable[Tensor]
) -> dict[nn.Module, Any]:
    moments: dict[nn.Module, Any] = defaultdict(float)

    def add(layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        inputs = functional.pad(arguments[0].flatten(0, -2), (0, 1), value=1)
        moments[layer] += (inputs.T @ inputs).double()

    hooks = [layer.register_forward_pre_hook(add) for layer in layers]
    for batch in batches:
        trunk(batch)
    for hook in hooks:
        hook.remove()
    return moments


@torch.no_grad()
def prune(trunk: nn.Module, sizes: list[tuple[int, int]], batches: Iterable[Tensor]) -> None:
    """Leave each block so many heads and MLP units, by what they do for the batches of images."""
    blocks = _blocks(trunk, sizes)
    ends = [end for block in blocks for end in (block.attn.proj, block.mlp.fc2)]
    moments = _input_moments(trunk, ends, batches)
    for block, (heads, units) in zip(blocks, sizes, strict=True):
        attention, mlp = block.attn, block.mlp
        ones = torch.ones(mlp.fc2.out_features)
        scales = [getattr(layer_scale, "gamma", ones) for layer_scale in (block.ls1, block.ls2)]
        width, size = attention.attn_dim, attention.head_dim
        kept = _keep_inputs(attention.proj, scales[0], moments[attention.proj], size, heads)
        _keep_outputs(attention.qkv, torch.cat([kept, kept + width, kept + 2 * width]))
        attention.num_heads, attention.attn_dim = heads, heads * size
        _keep_outputs(mlp.fc1, _keep_inputs(mlp.fc2, scales[1], moments[mlp.fc2], 1, units))


def resize_blocks(trunk: nn.Module, sizes: list[tuple[int, int]]) -> None:
    """Give a new trunk the shapes of a pruned one, whose weights are to be loaded."""
    for block, (heads, units) in zip(_blocks(trunk, sizes), sizes, strict=True):
        attention, mlp = block.attn, block.mlp
        width, inner = mlp.fc1.in_features, heads * attention.head_dim
        attention.qkv, attention.proj = nn.Linear(width, 3 * inner), nn.Linear(inner, width)
        attention.num_heads, attention.attn_dim = heads, inner
        mlp.fc1, mlp.fc2 = nn.Linear(width, units), nn.Linear(units, width)
