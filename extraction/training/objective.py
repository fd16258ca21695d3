"""What training minimises."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.inference.torch_engine import autocast
from extraction.models.joint import JointModel
from extraction.models.vocabulary import CLOSE, UNKNOWN
from extraction.training.examples import HINT_WIDTH, Targets

ASSERTION_WEIGHT, RELATION_WEIGHT, HINT_WEIGHT = 2.0, 1.5, 0.5
BLANK_RATE = 0.02


class Objective(nn.Module):
    """The network, and a layer that only training needs."""

    def __init__(self, network: JointModel) -> None:
        super().__init__()
        self.network = network
        self.hints = nn.Linear(network.reader.encoder.width, HINT_WIDTH)

    def forward(self, targets: Targets) -> Tensor:
        """The loss, summed over the batch."""
        device = self.hints.weight.device

        def tensor(array: np.ndarray) -> Tensor:
            loaded = torch.from_numpy(array).to(device)
            return loaded.float() if loaded.is_floating_point() else loaded

        tokens = tensor(targets.batch.padded())
        blanked = (torch.rand(tokens.shape, device=device) < BLANK_RATE) & (tokens > CLOSE)
        with autocast(device, fast_precision(device)):
            states, cue_totals, boundaries = self.network.read(tokens.masked_fill(blanked, UNKNOWN))
            assertions, relations = self.network.judge(states, cue_totals, *map(tensor, targets.candidates))
            hints = self.hints(states.index_select(0, tensor(targets.hinted)))
        binary = functional.binary_cross_entropy_with_logits
        return (
            binary(boundaries.float(), tensor(targets.boundaries), reduction="sum")
            - ASSERTION_WEIGHT * (assertions.float().log_softmax(dim=1) * tensor(targets.assertions)).sum()
            + RELATION_WEIGHT
            * binary(relations.float(), tensor(targets.relations), tensor(targets.allowed), reduction="sum")
            + HINT_WEIGHT * (hints.float() - tensor(targets.hints)).square().mean(dim=1).sum()
        )


def fast_precision(device: torch.device) -> torch.dtype | None:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else None
