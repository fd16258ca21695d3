"""Writes PyTorch modules as files for ONNX Runtime."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from extraction.models.network import Network


def export_parts(network: Network, folder: Path) -> None:
    batch = network.config.vocabulary.encode(["sample"])
    # A table of weights has no products to speed up, and its rare, large entries would not survive int8.
    export_reader = export_float if network.config.encoder["kind"] == "window" else export_int8
    for part in network.READERS:
        inputs, outputs = {"tokens": network.tokens(batch)}, [*network.STATES, "logits"]
        export_reader(network.get_submodule(part), inputs, outputs, folder / f"{part}.onnx", (1,))
    if question := network.sample_question():
        states = network.read(batch)[:-1]
        inputs = dict(zip(network.STATES + question._fields, [*states, *map(network.tensor, question)], strict=True))
        outputs = [f"logits_{number}" for number, _ in enumerate(network.ask(states, question))]
        export_float(network.judge, inputs, outputs, folder / "judge.onnx", (0,))


def export_float(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], path: Path, free_axes: tuple[int, ...]
) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in free_axes} for name in [*inputs, *outputs]},
            opset_version=18,
            dynamo=False,  # the tracer writes the LSTM operator that the quantiser knows
        )


def export_int8(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], path: Path, free_axes: tuple[int, ...]
) -> None:
    with TemporaryDirectory() as scratch:
        exact = Path(scratch, path.name)
        export_float(module, inputs, outputs, exact, free_axes)
        logging.disable(logging.WARNING)  # the quantiser gives advice through the root logger
        try:
            quantize_dynamic(
                exact,
                path,
                op_types_to_quantize=["MatMul", "LSTM", "Gather"],
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,  # all eight bits can overflow on processors without VNNI
            )
        finally:
            logging.disable(logging.NOTSET)
