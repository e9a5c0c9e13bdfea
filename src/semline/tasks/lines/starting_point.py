"""The networks that a training starts with: a pretrained backbone, `init`, and `teacher`."""

from pathlib import Path

from timm.layers import resample_abs_pos_embed

from semline.base.errors import SemlineError
from semline.config.schema import LineConfig
from semline.model_files.locating import TORCH_SUFFIXES, locate_model
from semline.network.gridnet import GridNet
from semline.network.onnx_weights import load_exported_network
from semline.network.plugins import import_plugins
from semline.network.weights import Network, build_network, load_network


def input_files(config: LineConfig) -> dict[str, Path]:
    """What a training reads besides its data set and our code, by the key that names it."""
    files = {}
    for key in ("init", "teacher", "extra_labels"):
        if (value := getattr(config, key)) is None:
            continue
        try:
            is_model = key in ("init", "teacher")
            files[key] = locate_model(value, trainable=True) if is_model else Path(value)
            files[key].open("rb").close()
        except (SemlineError, OSError) as error:
            ours = value.startswith(("runs/accurate/", "runs/undistilled/"))
            advice = "; `make models` makes it, or name another" if ours else ""
            raise SemlineError(f"{key}: there is no {value}{advice}") from error
    return files | import_plugins(config.network.plugins)


def _trained(model: str) -> Network:
    path = locate_model(model, trainable=True)
    is_torch = path.suffix in TORCH_SUFFIXES
    return (load_network if is_torch else load_exported_network)(path)[0]


def starting_network(config: LineConfig) -> Network:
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


def teacher_network(config: LineConfig) -> GridNet | None:
    if config.teacher is None:
        return None
    teacher = _trained(config.teacher)
    grids = {(head.angles, head.offsets) for head in (teacher.spec.head, config.network.head)}
    if not isinstance(teacher, GridNet) or len(grids) > 1:
        raise SemlineError(f"teacher: {config.teacher} must be a GridNet with its student's grid")
    return teacher.requires_grad_(False)
