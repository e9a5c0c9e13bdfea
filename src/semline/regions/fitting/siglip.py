"""SigLIP 2 (Tschannen et al., 2025), made to embed each patch of a photo beside words."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoTokenizer, SiglipTextModel, SiglipVisionModel

from semline.core.arrays import Array
from semline.network.export import trace
from semline.regions.fitting.quantising import QuantisedLinear

_TEXT_LENGTH = 64  # it was trained with this padding, and reads the last token
_TEXTS_A_BATCH = 16
_REGISTER_NORM = 100  # longer tokens hold notes on the whole image; a patch's own is near 50


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(*weight.shape[::-1])
    layer.weight, layer.bias = nn.Parameter(weight), nn.Parameter(bias)
    return layer


class _Block(nn.Module):
    def __init__(self, layer: Any) -> None:
        super().__init__()
        attention = layer.self_attn
        parts = (attention.q_proj, attention.k_proj, attention.v_proj)
        self.qkv = _linear(torch.cat([p.weight for p in parts]), torch.cat([p.bias for p in parts]))
        self.heads, self.project, self.mlp = attention.num_heads, attention.out_proj, layer.mlp
        self.norm1, self.norm2 = layer.layer_norm1, layer.layer_norm2
        self.mlp.activation_fn = nn.GELU("tanh")
        self.head_width = attention.head_dim

    def forward(self, tokens: Tensor) -> Tensor:
        qkv = self.qkv(self.norm1(tokens)).reshape(1, -1, 3 * self.heads, self.head_width)
        queries, keys, values = qkv.transpose(1, 2).split(self.heads, 1)
        attention = (queries * self.head_width**-0.5 @ keys.transpose(2, 3)).softmax(-1)
        mixed = (attention @ values).transpose(1, 2).reshape(1, -1, self.heads * self.head_width)
        tokens = tokens + self.project(mixed)
        return tokens + self.mlp(self.norm2(tokens))


class PatchEmbedder(nn.Module):
    """The vision tower, whose pooling head also reads each patch as if it attended to it alone."""

    positions: Tensor
    probe: Tensor

    def __init__(self, tower: Any) -> None:
        super().__init__()
        head, attention = tower.head, tower.head.attention
        self.patches = tower.embeddings.patch_embedding
        table = tower.embeddings.position_embedding.weight.detach()
        side = round(len(table) ** 0.5)
        self.register_buffer("positions", table.T.reshape(1, -1, side, side).contiguous())
        self.blocks = nn.Sequential(*map(_Block, tower.encoder.layers))
        self.norm, self.head_norm, self.mlp = tower.post_layernorm, head.layernorm, head.mlp
        self.mlp.activation_fn = nn.GELU("tanh")
        weights, biases = attention.in_proj_weight.chunk(3), attention.in_proj_bias.chunk(3)
        # The head's query is a constant, so it folds into the keys' weights: [heads, width].
        query = functional.linear(head.probe[0, 0], weights[0], biases[0])
        folded = (query[:, None] * weights[1]).unflatten(0, (attention.num_heads, -1)).sum(1)
        self.register_buffer("probe", folded.detach() * attention.head_dim**-0.5)
        self.values = _linear(weights[2], biases[2])
        self.project = _linear(attention.out_proj.weight, attention.out_proj.bias)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        """[1, H, W, 3] bytes to unit embeddings: [patches, C], zero for registers, and [C]."""
        plane = self.patches(image.permute(0, 3, 1, 2).float() / 127.5 - 1)
        plane = plane + functional.interpolate(self.positions, plane.shape[2:], mode="bicubic")
        tokens = self.blocks(plane.flatten(2).transpose(1, 2))
        is_patch = tokens[0].norm(dim=-1, keepdim=True) < _REGISTER_NORM
        tokens = self.norm(tokens)
        values, (heads, width) = self.values(tokens), self.probe.shape
        attention = (tokens @ self.probe.T).softmax(1)[..., None]
        pooled = (attention * values.reshape(1, -1, heads, width // heads)).sum(1)
        outputs = self.project(torch.cat([pooled.reshape(1, 1, width), values], 1))
        embeddings = functional.normalize(outputs + self.mlp(self.head_norm(outputs)), dim=-1)[0]
        return embeddings[1:] * is_patch, embeddings[0]


def load_embedder(name: str) -> PatchEmbedder:
    tower = SiglipVisionModel.from_pretrained(name)
    return PatchEmbedder(getattr(tower, "vision_model", tower)).eval()


@torch.no_grad()
def export_embedder(network: PatchEmbedder, samples: Iterable[Array], step: float) -> bytes:
    """An ONNX graph with quantised weights, which suit photos like the [H, W, 3] `samples`."""
    layers = {name: m for name, m in network.named_modules() if isinstance(m, nn.Linear)}
    moments = {name: torch.zeros(m.in_features, m.in_features) for name, m in layers.items()}

    def observe(name: str, _layer: nn.Module, inputs: tuple[Tensor]) -> None:
        # Each token counts alike, or the few registers would be all that is fitted.
        tokens = functional.normalize(inputs[0][0], dim=-1)
        moments[name].addmm_(tokens.T, tokens)

    for name, layer in layers.items():
        layer.register_forward_pre_hook(partial(observe, name))
    for pixels in samples:
        network(torch.tensor(pixels)[None])
    for name, layer in layers.items():
        network.set_submodule(name, QuantisedLinear(layer, moments[name], step))
    for tensor in (network.patches.weight, network.positions):
        tensor.copy_(tensor.half())  # which compresses to little over half the size
    example = torch.zeros(1, 32, 48, 3, dtype=torch.uint8)
    return bytes(trace(network, example, ["patches", "photo"], any_size=True).SerializeToString())


@torch.no_grad()
def embed_texts(name: str, texts: Sequence[str]) -> Array:
    """[texts, C] unit embeddings."""
    tower, tokenizer = SiglipTextModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    tokens = tokenizer(
        list(texts), padding="max_length", max_length=_TEXT_LENGTH, return_tensors="pt"
    ).input_ids
    embeddings = [tower(input_ids=batch).pooler_output for batch in tokens.split(_TEXTS_A_BATCH)]
    return np.asarray(functional.normalize(torch.cat(embeddings), dim=-1))
