"""The trained networks that a recipe names: `init`, `teacher` and `ensemble`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from timm.layers import resample_abs_pos_embed
from torch import Tensor

from semline.core.errors import SemlineError
from semline.core.model_files import locate_model
from semline.network.ensemble import Ensemble
from semline.network.gridnet import GridNet
from semline.network.onnx_weights import load_any_network
from semline.network.plugins import import_plugins
from semline.network.pruning import prune
from semline.network.weights import Network, build_network
from semline.photos.reading import read_picture
from semline.training.config.schema import LineConfig

_PRUNING_PHOTOS, _PRUNING_BATCH = 400, 16
_OUR_RUNS = ("runs/released/", "runs/teacher/", "runs/frozen/", "runs/pruned/", "runs/default/")


def _existing(key: str, value: str) -> Path:
    try:
        path = Path(value) if key == "extra_labels" else locate_model(value, trainable=True)
        path.open("rb").close()
    except (SemlineError, OSError) as error:
        advice = "; `make models` makes it, or name another" if value.startswith(_OUR_RUNS) else ""
        raise SemlineError(f"{key}: there is no {value}{advice}") from error
    return path


def input_files(config: LineConfig) -> dict[str, Path]:
    """What a training reads besides its data set and our code, by the key that names it."""
    named = {key: getattr(config, key) for key in ("init", "teacher", "extra_labels")}
    files = {key: _existing(key, value) for key, value in named.items() if value is not None}
    return files | import_plugins(config.network.plugins)


def ensemble_files(config: LineConfig) -> list[Path]:
    return [_existing("ensemble", model) for model in config.ensemble or ()]


def _members(network: Network) -> list[Network]:
    return list(network.members) if isinstance(network, Ensemble) else [network]  # type: ignore[arg-type]


def _adapted(trained: Network, network: Network) -> dict[str, Tensor]:
    """The trained weights, for the network's image size and with its untrained symmetry cue."""
    state = {k: v for k, v in network.state_dict().items() if k.startswith("symmetry.")}
    state |= trained.state_dict()
    # Only a transformer's table of positions depends on the size of the image.
    for name, module in network.named_modules():
        if (key := f"{name}.pos_embed") in state:
            grid, prefix = module.patch_embed.grid_size, module.num_prefix_tokens
            state[key] = resample_abs_pos_embed(state[key], list(grid), num_prefix_tokens=prefix)
    return state


def _prune(network: Network, sizes: list[tuple[int, int]], photos: list[Path]) -> None:
    assert not isinstance(network, Ensemble)
    backbone, side = network.backbone.eval(), network.spec.head.image_size
    sample = photos[:: max(1, len(photos) // _PRUNING_PHOTOS)]
    pixels = np.stack([read_picture(path, side, square=True).pixels for path in sample])
    batches = torch.from_numpy(pixels).split(_PRUNING_BATCH)
    prune(backbone.trunk, sizes, (backbone.normalise(batch) for batch in batches))


def starting_network(config: LineConfig, photos: list[Path]) -> Network:
    """From `init` or a pretrained backbone. Pruning keeps what matters in the `photos`."""
    wanted = config.network
    trained = None
    if config.init:
        whole, _ = load_any_network(_existing("init", config.init))
        trained = _members(whole)[0]
    sizes = trained.spec.backbone.pruned if trained else None
    spec = replace(wanted, backbone=replace(wanted.backbone, pruned=sizes))
    network = build_network(spec, config.backbone.pretrained and not trained)
    try:
        if trained:
            network.load_state_dict(_adapted(trained, network))
        if sizes == wanted.backbone.pruned:
            return network
        if wanted.backbone.pruned:
            _prune(network, wanted.backbone.pruned, photos)
        pruned, network = network, build_network(wanted, load_pretrained=False)
        network.load_state_dict(pruned.state_dict())
    except RuntimeError as error:
        raise SemlineError(
            f"init: {config.init} has another architecture; choose the experiment that it came from"
        ) from error
    return network


def _on_our_grid(key: str, path: Path, config: LineConfig) -> GridNet | Ensemble:
    network = load_any_network(path)[0]
    if config.network.head.kind != "grid":
        raise SemlineError(f"{key}: is for model=gridnet")
    grids = {(head.angles, head.offsets) for head in (network.spec.head, config.network.head)}
    if not isinstance(network, GridNet | Ensemble) or len(grids) > 1:
        raise SemlineError(f"{key}: {path} must be a GridNet with the same angles and offsets")
    return network


def teacher_network(config: LineConfig) -> GridNet | Ensemble | None:
    if config.teacher is None:
        return None
    teacher = _on_our_grid("teacher", _existing("teacher", config.teacher), config)
    return teacher.requires_grad_(False)


def with_ensemble(network: Network, config: LineConfig) -> Network:
    others = [_on_our_grid("ensemble", path, config) for path in ensemble_files(config)]
    members = [member for each in (network, *others) for member in _members(each)]
    return Ensemble(members).eval() if others else network  # type: ignore[arg-type]
