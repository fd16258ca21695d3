"""Loads the PyTorch network from a model folder, and writes one for both engines."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save

from extraction.models.folder import JUDGE, READER, WEIGHTS, ModelConfig, ModelFolder
from extraction.models.joint import JointModel
from extraction.models.pairs import PAIR_COUNTS, Candidates


def load_network(folder: ModelFolder) -> JointModel:
    network = JointModel(folder.config)
    network.load_state_dict(load_file(folder.path / WEIGHTS))
    return network.eval()


def save_model(network: JointModel, config: ModelConfig, path: Path) -> ModelFolder:
    path.mkdir(parents=True, exist_ok=True)
    config.save(path)
    halved = {name: value.cpu().half() for name, value in network.state_dict().items()}
    (path / WEIGHTS).write_bytes(save(halved))
    folder = ModelFolder(path)
    _export(load_network(folder), path)
    return folder


def _export(network: JointModel, path: Path) -> None:
    from extraction.models.export import export_float, export_int8  # a machine that only runs a GPU needs no ONNX

    tokens = torch.ones((1, 8), dtype=torch.long)
    export_int8(network.reader, {"tokens": tokens}, ["states", "cue_totals", "boundaries"], path / READER, (1,))

    states, cue_totals, _ = network.read(tokens)
    candidates = {name: torch.zeros(2, dtype=torch.long) for name in Candidates._fields}
    candidates["features"] = torch.zeros((2, PAIR_COUNTS), dtype=torch.long)
    inputs = {"states": states, "cue_totals": cue_totals, **candidates}
    export_float(network.judge, inputs, ["assertions", "relations"], path / JUDGE, (0,))
