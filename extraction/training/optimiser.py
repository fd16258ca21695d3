"""AdamW, with a rate for each part of a network that warms up and then falls to nothing."""

import re
from collections import defaultdict

import torch
from torch import Tensor, nn

from extraction.architectures import Schedule

WARM_UP = 0.05
_LAYER = re.compile(r"\.layers?\.(\d+)\.")


class Optimiser(torch.optim.AdamW):
    def __init__(self, learner: nn.Module, schedule: Schedule) -> None:
        parameters = dict(learner.named_parameters())
        depths = {name: int(layer[1]) + 1 if (layer := _LAYER.search(name)) else 0 for name in parameters}
        by_rate = defaultdict(list)
        for name, parameter in parameters.items():
            if ".encoder." in name:
                rate = schedule.rate * schedule.layer_decay ** (max(depths.values()) - depths[name])
            else:
                rate = schedule.head_rate or schedule.rate
            by_rate[rate].append(parameter)
        groups = [{"params": own, "peak": rate} for rate, own in by_rate.items()]
        super().__init__(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)

    def descend(self, loss: Tensor, done: float) -> None:
        """`done` is the share of training that lies behind."""
        for group in self.param_groups:
            group["lr"] = group["peak"] * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        loss.backward()
        nn.utils.clip_grad_norm_([parameter for group in self.param_groups for parameter in group["params"]], 1.0)
        self.step()
        self.zero_grad()
