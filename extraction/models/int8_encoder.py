"""The compact encoder as it is exported: in int8, with scales that its weights fix.

ONNX Runtime's own int8 LSTM takes its scales from all that a call holds, so it could be given only one sentence a
call. This one gives a sentence the same result in any batch.
"""

from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from onnx import helper, inliner, parser
from torch import Tensor, nn
from torch.nn import functional

from extraction.models.encoders import CompactEncoder
from extraction.models.vocabulary import PAD

_LARGEST_WEIGHT = 63  # all eight bits can overflow on processors without VNNI

# [token, sentence, feature] → the same. Padding keeps the cell at zero, so reading backwards starts at the true end.
_LSTM = """
<domain: "emrkb", opset_import: ["": 18, "com.microsoft": 1]>
Lstm <reading, writing> (inputs, real, step, zero, weights, scales, recurrent, recurrent_scales, bias, blank)
    => (outputs) {
    hidden_step = Constant <value = float {0.007874016}> ()  # 1/127: a hidden state lies between -1 and 1
    hidden_zero = Constant <value = uint8 {128}> ()
    input_bytes = QuantizeLinear(inputs, step, zero)
    first_hidden = QuantizeLinear(blank, hidden_step, hidden_zero)
    last_hidden, last_cell, outputs = Scan(first_hidden, blank, input_bytes, real) <
        num_scan_inputs = 2, scan_input_directions: ints = @reading, scan_output_directions: ints = @writing,
        body = one_token (hidden, cell, input, is_real) => (next_hidden, next_cell, output) {
            from_input = com.microsoft.MatMulIntegerToFloat(input, weights, step, scales, zero, "", bias)
            from_hidden = com.microsoft.MatMulIntegerToFloat(
                hidden, recurrent, hidden_step, recurrent_scales, hidden_zero
            )
            gates = Add(from_input, from_hidden)
            i, f, g, o = Split <axis = 1, num_outputs = 4> (gates)
            admitting = Sigmoid(i)
            keeping = Sigmoid(f)
            offered = Tanh(g)
            showing = Sigmoid(o)
            kept = Mul(keeping, cell)
            admitted = Mul(admitting, offered)
            updated = Add(kept, admitted)
            next_cell = Mul(updated, is_real)
            squashed = Tanh(next_cell)
            output = Mul(showing, squashed)
            next_hidden = QuantizeLinear(output, hidden_step, hidden_zero)
        }
    >
}
"""


class _Scale(NamedTuple):
    """A byte stands for (byte - zero) * step."""

    step: float
    zero: int


class Int8Encoder(nn.Module):
    """Only for tracing: its LSTMs compute nothing until `define_lstm` has completed the exported graph."""

    def __init__(self, trained: CompactEncoder) -> None:
        super().__init__()
        self.embedding, self.convolution = trained.embedding, trained.convolution
        # Bounds that no text can pass. A residual layer adds at most 1 to the one below.
        highest = (sum(table.amax(dim=0) for table in self._tables()) + self.convolution.bias).max().item()
        scales = [_Scale(max(highest, 1e-6) / 255, zero=0)]
        scales += [_Scale(depth / 127, zero=128) for depth in range(1, len(trained.layers))]
        self._layers = [
            [_Int8Lstm(layer.get_submodule(name), scale, name == "backward") for name in ("onward", "backward")]
            for layer, scale in zip(trained.layers, scales, strict=True)
        ]

    def forward(self, tokens: Tensor) -> Tensor:
        length, reach = tokens.shape[1], CompactEncoder.REACH
        real, padded = (tokens.t() != PAD)[..., None].float(), functional.pad(tokens, (reach, reach), value=PAD).t()
        looked_up = (table[padded[place : place + length]] for place, table in enumerate(self._tables()))
        states = sum(looked_up, self.convolution.bias).relu()
        for depth, lstms in enumerate(self._layers):
            read = torch.cat([lstm(states, real) for lstm in lstms], dim=-1)
            states = states + read if depth else read
        return states.transpose(0, 1)

    def _tables(self) -> list[Tensor]:
        """What each character adds to the convolution, from each place. ONNX Runtime works it out on opening."""
        places = self.convolution.weight.split(self.embedding.embedding_dim, dim=1)
        return [self.embedding.weight @ weights.t() for weights in places]


class _Int8Lstm:
    def __init__(self, lstm: nn.Module, scale: _Scale, backward: bool) -> None:
        weights, recurrent, *biases = (parameter.detach() for parameter in lstm.parameters())
        self._backward, self._hidden = int(backward), recurrent.shape[1]
        self._constants = [
            torch.tensor(scale.step),
            torch.tensor(scale.zero, dtype=torch.uint8),
            *_to_int8(weights),
            *_to_int8(recurrent),
            torch.add(*biases),
        ]

    def __call__(self, states: Tensor, real: Tensor) -> Tensor:
        blank = torch.zeros(states.shape[1], self._hidden)
        return _LstmCall.apply(self._backward, states, real, *self._constants, blank)


class _LstmCall(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, _backward: int, states: Tensor, *others: Tensor) -> Tensor:
        return others[-1].expand(len(states), -1, -1)

    @staticmethod
    def symbolic(graph: Any, backward: int, *inputs: Any) -> Any:
        call = graph.op("emrkb::Lstm", *inputs, reading_i=[backward] * 2, writing_i=[backward])
        return call.setType(inputs[0].type().with_sizes([None] * 3))


def _to_int8(weights: Tensor) -> tuple[Tensor, Tensor]:
    """[input, output], and a scale for each output."""
    scales = weights.abs().amax(dim=1).clamp(min=1e-9) / _LARGEST_WEIGHT
    return (weights.t() / scales).round().to(torch.int8).contiguous(), scales


def define_lstm(path: Path) -> None:
    model = onnx.load(path)
    model.functions.append(parser.parse_function(_LSTM))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(inliner.inline_local_functions(model), path)
