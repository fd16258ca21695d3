"""Writes PyTorch modules as files for ONNX Runtime."""

import logging
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from extraction.models.network import Network


def export_parts(network: Network, folder: Path) -> None:
    batch = network.config.vocabulary.encode(["sample"])
    for part in network.READERS:
        path, inputs = folder / f"{part}.onnx", {"tokens": network.tokens(batch)}
        export_float(network.get_submodule(part), inputs, [*network.STATES, "logits"], path, (1,))
        if quantise := _QUANTISERS.get(network.config.encoder["kind"]):
            quantise(path)
    if question := network.sample_question():
        states = network.read(batch)[:-1]
        inputs = dict(zip(network.STATES + question._fields, [*states, *map(network.tensor, question)], strict=True))
        outputs = [f"logits_{number}" for number, _ in enumerate(network.ask(states, question))]
        export_float(network.judge, inputs, outputs, folder / "judge.onnx", (0,))


def export_float(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    path: Path,
    free_axes: tuple[int, ...],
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


def quantise_whole(path: Path) -> None:
    """Int8, with one scale for all the activations of a call."""
    with _quietly():
        quantize_dynamic(
            onnx.load(path),
            path,
            op_types_to_quantize=["MatMul", "LSTM", "Gather"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # all eight bits can overflow on processors without VNNI
        )


def quantise_in_blocks(path: Path) -> None:
    """Int8, with a scale for each 128 features: a transformer's few huge activations would swamp a single one."""
    with _quietly():
        from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer

        method = DefaultWeightOnlyQuantConfig(block_size=128, is_symmetric=True, accuracy_level=4, bits=8)
        quantiser = MatMulNBitsQuantizer(onnx.load(path), algo_config=method)
        quantiser.process()
        onnx.save(quantiser.model.model, path)


# A window's table of weights has no products to speed up.
_QUANTISERS: dict[str, Callable[[Path], None]] = {
    "embedding": quantise_whole,
    "compact": quantise_whole,
    "transformer": quantise_in_blocks,
    "frozen": quantise_in_blocks,
}


@contextmanager
def _quietly() -> Iterator[None]:
    """The quantisers give advice through the root logger."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
