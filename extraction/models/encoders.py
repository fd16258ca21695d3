"""Encoders give each token a vector: [sentence, token] → [sentence, token, width]. Padding changes nothing."""

from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.models.folder import ModelConfig
from extraction.models.layers import BiLstm, ByteDropout, SentenceDropout, mirror_of
from extraction.models.vocabulary import PAD


class Encoder(nn.Module):
    width: int


class EmbeddingEncoder(Encoder):
    """A vector for each character, whatever stands around it."""

    def __init__(self, vocabulary_size: int, embedding: int = 200) -> None:
        super().__init__()
        self.width = embedding
        self.embedding = nn.Embedding(vocabulary_size, embedding, padding_idx=PAD)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.embedding(tokens)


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
        length, mirror = tokens.shape[1], mirror_of(tokens)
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
        from transformers import AutoConfig, AutoModel  # takes seconds, and the other encoders have no use for it

        super().__init__()
        own = {**config, "vocab_size": vocabulary_size, "pad_token_id": PAD}
        self.transformer = AutoModel.from_config(AutoConfig.for_model(**own))
        self.width = self.transformer.config.hidden_size
        self._attention = self.transformer.config._attn_implementation
        for name, module in list(self.transformer.named_modules()):
            if isinstance(module, nn.Dropout):
                self.transformer.set_submodule(name, ByteDropout(module.p))

    def train(self, mode: bool = True) -> Self:
        # On a CPU, the backward pass of fused attention is ten times slower than the plain one.
        plain = mode and self.transformer.device.type == "cpu"
        self.transformer.set_attn_implementation("eager" if plain else self._attention)
        return super().train(mode)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.transformer(input_ids=tokens, attention_mask=tokens != PAD).last_hidden_state


class FrozenEncoder(TransformerEncoder):
    """A transformer that does not learn, and so in training need read a sentence only once."""

    REMEMBERED_TOKENS = 1_000_000

    def __init__(self, vocabulary_size: int, config: Mapping[str, Any]) -> None:
        super().__init__(vocabulary_size, config)
        self.requires_grad_(False)
        self._seen: dict[tuple[int, ...], Tensor] = {}
        self._room = self.REMEMBERED_TOKENS

    def train(self, mode: bool = True) -> Self:
        super().train(False)
        self.training = mode
        return self

    def forward(self, tokens: Tensor) -> Tensor:
        if not self.training:
            return super().forward(tokens)
        sentences = [tuple(filter(None, row)) for row in tokens.tolist()]
        if all(sentence in self._seen for sentence in sentences):
            return nn.utils.rnn.pad_sequence([self._seen[s] for s in sentences], batch_first=True).float()
        states = super().forward(tokens).half()
        if self._room > 0:
            self._seen |= {sentence: own[: len(sentence)] for sentence, own in zip(sentences, states, strict=True)}
            self._room -= tokens.numel()
        return states.float()


_ENCODERS = {
    "embedding": EmbeddingEncoder,
    "compact": CompactEncoder,
    "transformer": TransformerEncoder,
    "frozen": FrozenEncoder,
}


def build_encoder(config: ModelConfig) -> Encoder:
    shape = dict(config.encoder)
    return _ENCODERS[shape.pop("kind")](len(config.vocabulary.characters), **shape)
