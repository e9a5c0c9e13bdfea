"""The network that a training starts from: a pretrained backbone, or the model named by `init`."""

from semline.errors import SemlineError
from semline.model_files import WEIGHTS_FILE, locate_model
from semline.network.onnx_weights import load_exported_network
from semline.network.weights import Network, build_network, load_network
from semline.training.schema import Config


def starting_network(config: Config) -> Network:
    if config.init is None:
        return build_network(config.network, config.backbone.pretrained)
    path = locate_model(config.init, prefer=WEIGHTS_FILE)
    trained, _ = (load_network if path.suffix == ".safetensors" else load_exported_network)(path)
    network = build_network(config.network, load_pretrained=False)
    try:
        network.load_state_dict(trained.state_dict())
    except RuntimeError as error:
        raise SemlineError(
            f"init: {config.init} has another architecture; choose the experiment that it came from"
        ) from error
    return network
