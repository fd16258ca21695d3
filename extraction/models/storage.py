"""Loads the PyTorch network from a model folder, and writes one for both engines."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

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
    (path / WEIGHTS).write_bytes(save({name: value.cpu().half() for name, value in network.state_dict().items()}))
    folder = ModelFolder(path)
    _export_onnx(load_network(folder), path)
    return folder


def _export_onnx(network: JointModel, path: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    tokens = torch.ones((1, 8), dtype=torch.long)
    states, cue_totals, _ = network.read(tokens)
    candidates = {name: torch.zeros(2, dtype=torch.long) for name in Candidates._fields}
    candidates["features"] = torch.zeros((2, PAIR_COUNTS), dtype=torch.long)
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch, READER)
        _trace(network.reader, {"tokens": tokens}, ["states", "cue_totals", "boundaries"], exact, free_axis=1)
        logging.disable(logging.WARNING)  # the quantiser gives advice through the root logger
        try:
            # Seven-bit weights, since eight can overflow on processors without VNNI.
            quantize_dynamic(
                exact,
                path / READER,
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
                op_types_to_quantize=["MatMul", "LSTM", "Gather"],
            )
        finally:
            logging.disable(logging.NOTSET)
        inputs = {"states": states, "cue_totals": cue_totals, **candidates}
        _trace(network.judge, inputs, ["assertions", "relations"], path / JUDGE, free_axis=0)


def _trace(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], path: Path, free_axis: int
) -> None:
    torch.onnx.export(
        module,
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: {free_axis: f"{name}_length"} for name in [*inputs, *outputs]},
        opset_version=18,
        dynamo=False,
    )
