"""Writes a PyTorch module as a file for ONNX Runtime."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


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
