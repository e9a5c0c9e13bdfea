"""The networks that a training starts with: a pretrained backbone, `init`, and `teacher`."""

from timm.layers import resample_abs_pos_embed

from semline.base.errors import SemlineError
from semline.model_files.locating import WEIGHTS_FILE, locate_model
from semline.network.gridnet import GridNet
from semline.network.onnx_weights import load_exported_network
from semline.network.weights import Network, build_network, load_network
from semline.training.schema import Config


def _trained(model: str) -> Network:
    path = locate_model(model, prefer=WEIGHTS_FILE)
    return (load_network if path.suffix == ".safetensors" else load_exported_network)(path)[0]


def starting_network(config: Config) -> Network:
    if config.init is None:
        return build_network(config.network, config.backbone.pretrained)
    state, network = _trained(config.init).state_dict(), build_network(config.network, False)
    # Only a transformer's table of positions depends on the size of the image.
    for name, module in network.named_modules():
        if (key := f"{name}.pos_embed") in state:
            grid, prefix = module.patch_embed.grid_size, module.num_prefix_tokens
            state[key] = resample_abs_pos_embed(state[key], list(grid), num_prefix_tokens=prefix)
    try:
        network.load_state_dict(state)
    except RuntimeError as error:
        raise SemlineError(
            f"init: {config.init} has another architecture; choose the experiment that it came from"
        ) from error
    return network


def teacher_network(config: Config) -> GridNet | None:
    if config.teacher is None:
        return None
    teacher, own = _trained(config.teacher), config.head
    head = teacher.spec.head
    if not isinstance(teacher, GridNet) or (own.kind, own.angles, own.offsets) != (
        "grid",
        head.angles,
        head.offsets,
    ):
        raise SemlineError(
            f"teacher: {config.teacher} and its student must be GridNets with the same grid"
        )
    return teacher.requires_grad_(False)
