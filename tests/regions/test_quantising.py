import numpy as np
import torch
from transformers import SiglipVisionConfig, SiglipVisionModel

from semline.regions.embedding import Embedder, pack_graph, to_patches
from semline.regions.fitting.quantising import quantise
from semline.regions.fitting.siglip import PatchEmbedder, export_embedder


def test_quantising_makes_up_for_its_errors_where_inputs_are_correlated():
    torch.manual_seed(0)
    inputs = torch.randn(500, 20) @ torch.randn(20, 160) + 0.1 * torch.randn(500, 160)
    weights, steps = torch.randn(8, 160), torch.full((8,), 0.5)

    def error(levels):
        return (inputs @ (levels * steps[:, None] - weights).T).norm()

    nearest = (weights / steps[:, None]).round()
    assert error(quantise(weights, steps, inputs.T @ inputs)) < error(nearest) / 2


def test_the_exported_embedder_agrees_with_the_tower_at_any_shape(tmp_path, landscape):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    model = SiglipVisionModel(SiglipVisionConfig(image_size=64, num_hidden_layers=1, **sizes))
    pixels = to_patches(np.asarray(landscape), 24)
    with torch.no_grad():
        image = torch.tensor(pixels).permute(2, 0, 1)[None] / 127.5 - 1
        pooled = model.eval()(image, interpolate_pos_encoding=True).pooler_output[0].numpy()
    network = PatchEmbedder(getattr(model, "vision_model", model))
    graph = export_embedder(network, [pixels], 0.1)
    assert b"DynamicQuantizeMatMul" in graph
    (tmp_path / "graph.gz").write_bytes(pack_graph(graph))
    patches, photo = Embedder(tmp_path / "graph.gz", 24)(pixels)
    assert patches.shape == (4, 6, 32)
    assert photo @ pooled / np.linalg.norm(pooled) > 0.99
