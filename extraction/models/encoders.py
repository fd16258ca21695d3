"""Encoders give each token a vector: [sentence, token] → [sentence, token, width]. Padding changes nothing."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.models.vocabulary import PAD


class SentenceDropout(nn.Dropout):
    """Drops the same features all along a sentence: it suits an LSTM, and draws far fewer random numbers."""

    def forward(self, states: Tensor) -> Tensor:
        return states * super().forward(torch.ones_like(states[:, :1])) if self.training else states


class BiLstm(nn.Module):
    """Reads backwards from each sentence's own end, without packing, which is slow on a CPU."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror).view_as(rows)

        return torch.cat([self.onward(states)[0], reverse(self.backward(reverse(states))[0])], dim=-1)


class Encoder(nn.Module):
    width: int


class CompactEncoder(Encoder):
    """Character embeddings, a convolution and residual BiLSTM layers."""

    REACH = 2

    def __init__(
        self, vocabulary_size: int, embedding: int = 192, hidden: int = 192, layers: int = 2, dropout: float = 0.2
    ) -> None:
        super().__init__()
        self.width = 2 * hidden
        self.embedding = nn.Embedding(vocabulary_size, embedding, padding_idx=PAD)
        # A linear layer over shifted copies: ONNX Runtime's int8 convolution is slower than its float one.
        self.convolution = nn.Linear((2 * self.REACH + 1) * embedding, 256)
        self.layers = nn.ModuleList(BiLstm(self.width if depth else 256, hidden) for depth in range(layers))
        self.dropout = SentenceDropout(dropout)

    def forward(self, tokens: Tensor) -> Tensor:
        sentences, length = tokens.shape
        places = torch.arange(length, device=tokens.device)
        last = (tokens != PAD).sum(dim=1, keepdim=True) - 1
        firsts = torch.arange(sentences, device=tokens.device)[:, None] * length
        mirror = (firsts + torch.where(places <= last, last - places, places)).flatten()

        embedded = self.dropout(self.embedding(functional.pad(tokens, (self.REACH, self.REACH), value=PAD)))
        neighbours = torch.cat([embedded[:, i : i + length] for i in range(2 * self.REACH + 1)], dim=-1)
        states = self.convolution(neighbours).relu()
        for depth, layer in enumerate(self.layers):
            read = layer(self.dropout(states), mirror)
            states = states + read if depth else read
        return self.dropout(states)


class TransformerEncoder(Encoder):
    """A Hugging Face encoder, with an embedding for each character of our own vocabulary."""

    def __init__(self, vocabulary_size: int, config: Mapping[str, Any]) -> None:
        from transformers import AutoConfig, AutoModel  # takes seconds, and the compact encoder has no use for it

        super().__init__()
        own = {**config, "vocab_size": vocabulary_size, "pad_token_id": PAD}
        self.transformer = AutoModel.from_config(AutoConfig.for_model(**own))
        self.width = self.transformer.config.hidden_size

    def forward(self, tokens: Tensor) -> Tensor:
        return self.transformer(input_ids=tokens, attention_mask=tokens != PAD).last_hidden_state


def build_encoder(vocabulary_size: int, kind: str, **options: Any) -> Encoder:
    return {"compact": CompactEncoder, "transformer": TransformerEncoder}[kind](vocabulary_size, **options)
