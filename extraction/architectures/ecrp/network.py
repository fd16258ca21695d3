"""ECRP, after Wang, Zhao and Zhang: position labels first, then a type for each stretch that they allow."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.architectures.ecrp.positions import POSITIONS, Stretches, encode_positions, find_stretches
from extraction.models.encoders import build_encoder
from extraction.models.folder import ModelConfig
from extraction.models.layers import BiLstm, SentenceDropout, mirror_of
from extraction.models.network import Network
from extraction.models.targets import Targets
from extraction.models.vocabulary import PAD


class SelfAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(nn.Linear(width, width) for _ in range(3))
        self._scale = width**-0.5

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        queries, keys, values = (projection(states) for projection in self.projections)
        affinity = queries @ keys.transpose(1, 2) * self._scale
        return states + affinity.masked_fill(~real[:, None], -torch.inf).softmax(dim=-1) @ values


class Reader(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        settings = config.settings
        hidden = settings["hidden"]
        self.encoder = build_encoder(config)
        self.shared = BiLstm(self.encoder.width, hidden)
        self.positions = nn.Linear(2 * hidden, len(POSITIONS))
        self.labels = nn.Embedding(len(POSITIONS), hidden) if settings["label_embedding"] else None
        self.fusion = nn.Linear((3 if self.labels else 2) * hidden, 2 * hidden)
        self.second = SelfAttention(2 * hidden) if settings["attention"] else BiLstm(2 * hidden, hidden)
        self.dropout = SentenceDropout(settings["dropout"])

    def forward(self, tokens: Tensor, true_labels: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        mirror = mirror_of(tokens)
        features = self.dropout(self.shared(self.dropout(self.encoder(tokens)), mirror))
        positions = self.positions(features)
        if self.labels:
            labels = positions.argmax(dim=-1) if true_labels is None else true_labels
            features = torch.cat([features, self.labels(labels)], dim=-1)
        order = mirror if isinstance(self.second, BiLstm) else tokens != PAD
        states = self.dropout(self.second(self.fusion(features), order)).float()
        return states, states.cumsum(dim=1), positions  # with running totals, any mean is one subtraction


class Judge(nn.Module):
    """The logits of each stretch's types, and last of its being no entity."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width, self._end_character = 2 * config.settings["hidden"], config.settings["end_character"]
        self.stretch = nn.Linear(2 * width if self._end_character else width, width)
        self.types = nn.Linear(width, len(config.schema.entities) + 1)

    def forward(self, states: Tensor, totals: Tensor, firsts: Tensor, lasts: Tensor) -> tuple[Tensor]:
        end = states.index_select(0, lasts)
        body = totals.index_select(0, lasts - 1) - totals.index_select(0, firsts - 1)
        body_length = (lasts - firsts)[:, None]
        if self._end_character:
            stretches = torch.cat([body / body_length.clamp(min=1), end], dim=1)
        else:
            stretches = (body + end) / (body_length + 1)
        return (self.types(self.stretch(stretches).relu()),)


class Ecrp(Network):
    STATES = ("states", "totals")

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.reader, self.judge = Reader(config), Judge(config)

    def loss(self, targets: Targets) -> Tensor:
        batch, spans = targets.batch, targets.spans
        labels = encode_positions(spans, len(batch.tokens))
        stretches = find_stretches(labels, batch)
        type_of = dict(zip(zip(spans.starts, spans.ends - 1, strict=True), spans.types, strict=True))
        no_entity = len(self.config.schema.entities)
        types = np.array([type_of.get(stretch, no_entity) for stretch in zip(*stretches, strict=True)], np.int64)

        *states, positions = self.read(batch, self.tensor(batch.pad(labels)))
        labels[batch.marks] = -100  # takes no loss
        position_loss = functional.cross_entropy(positions.float(), self.tensor(labels), reduction="sum")
        type_loss = functional.cross_entropy(
            self.ask(states, stretches)[0].float(), self.tensor(types), reduction="sum"
        )
        return torch.lerp(type_loss, position_loss, self.config.settings["alpha"])

    def sample_question(self) -> Stretches:
        return Stretches(np.array([1, 1]), np.array([1, 2]))


build = Ecrp
