"""Writes PyTorch modules as files for ONNX Runtime."""

import copy
import logging
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from extraction.models.encoders import CompactEncoder
from extraction.models.int8_encoder import Int8Encoder, define_lstm
from extraction.models.network import Network

_OPSET = 18


def export_parts(network: Network, folder: Path) -> None:
    batch, kind = network.config.vocabulary.encode(["sample", "text"]), network.config.encoder["kind"]
    inputs, outputs = {"tokens": network.tokens(batch)}, [*network.STATES, "logits"]
    for part in network.READERS:
        path, reader = folder / f"{part}.onnx", network.get_submodule(part)
        if kind == "compact":
            reader = copy.deepcopy(reader)
            reader.encoder = Int8Encoder(cast(CompactEncoder, reader.encoder))
            export_float(reader.eval(), inputs, outputs, path, (0, 1))
            define_lstm(path)
        else:
            # One sentence a call, or its result would depend on the others.
            export_float(reader, {"tokens": inputs["tokens"][:1]}, outputs, path, (1,))
            if quantise := _QUANTISERS.get(kind):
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
        torch.onnx.register_custom_op_symbolic("aten::index_add", _add_rows, _OPSET)
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {axis: f"{name}_{axis}" for axis in free_axes} for name in [*inputs, *outputs]},
            opset_version=_OPSET,
            dynamo=False,  # the tracer writes the LSTM operator that the quantiser knows
        )


def _add_rows(graph: Any, totals: Any, _axis: Any, places: Any, rows: Any, _factor: Any) -> Any:
    """PyTorch's own translation adds one number at a time, and only the last row of those for one place."""
    column = graph.op("Unsqueeze", places, graph.op("Constant", value_t=torch.tensor([1])))
    return graph.op("ScatterND", totals, column, rows, reduction_s="add")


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
