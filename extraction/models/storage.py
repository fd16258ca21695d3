"""Loads the PyTorch network from a model folder, and writes one for both engines."""

from pathlib import Path

from safetensors.torch import load_file, save

from extraction.architectures import ARCHITECTURES
from extraction.models.folder import WEIGHTS, ModelConfig, ModelFolder
from extraction.models.network import Network


def build_network(config: ModelConfig) -> Network:
    return ARCHITECTURES[config.architecture].module("network").build(config)


def load_network(folder: ModelFolder) -> Network:
    network = build_network(folder.config)
    network.load_state_dict(load_file(folder.path / WEIGHTS))
    return network.eval()


def save_model(network: Network, path: Path) -> ModelFolder:
    from extraction.models.export import export_parts  # a machine that only runs a GPU needs no ONNX

    path.mkdir(parents=True, exist_ok=True)
    network.config.save(path)
    halved = {name: value.cpu().half() for name, value in network.state_dict().items()}
    (path / WEIGHTS).write_bytes(save(halved))
    folder = ModelFolder(path)
    export_parts(load_network(folder), path)
    return folder
