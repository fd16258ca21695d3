"""Layers that PyTorch has too, in forms that are quick on a CPU."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn

from extraction.models.vocabulary import PAD


class SentenceDropout(nn.Dropout):
    """Drops the same features all along a sentence: it suits an LSTM, and draws far fewer random numbers."""

    def forward(self, states: Tensor) -> Tensor:
        return states * super().forward(torch.ones_like(states[:, :1])) if self.training else states


class ByteDropout(nn.Dropout):
    """Spends one random byte on each feature, where PyTorch draws a whole number."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or states.is_cuda:
            return super().forward(states)
        words = torch.empty(states.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        limit = round(256 * self.p)
        kept = words.view(torch.uint8)[: states.numel()].view(states.shape) >= limit
        return states * kept.to(states.dtype).mul_(256 / (256 - limit))


class BiLstm(nn.Module):
    """Reads backwards from each sentence's own end, without packing."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror).view_as(rows)

        # Autocast can give cuDNN's LSTM float16 even when asked for bfloat16, and small gradients would vanish.
        exact = self.training and states.is_cuda
        with torch.autocast("cuda", enabled=False) if exact else nullcontext():
            states = states.float() if exact else states
            return torch.cat([self.onward(states)[0], reverse(self.backward(reverse(states))[0])], dim=-1)


def mirror_of(tokens: Tensor) -> Tensor:
    """The order of the flattened tokens that turns each sentence round and leaves its padding behind it."""
    sentences, length = tokens.shape
    places = torch.arange(length, device=tokens.device)
    last = (tokens != PAD).sum(dim=1, keepdim=True) - 1
    firsts = torch.arange(sentences, device=tokens.device)[:, None] * length
    return (firsts + torch.where(places <= last, last - places, places)).flatten()
