"""The `joint` network: one encoder pass for nested entities, their assertions and their relations."""

import numpy as np
import torch
from torch import Tensor, nn

from extraction.models.encoders import build_encoder
from extraction.models.folder import ModelConfig
from extraction.models.network import Network, rare_events
from extraction.models.pairs import PAIR_COUNTS, PAIR_FEATURES, Candidates
from extraction.models.spans import BOUNDARIES
from extraction.models.targets import Targets
from extraction.schema import ASSERTIONS

ENTITY_WIDTH, PAIR_WIDTH, CUES = 256, 128, 64
ASSERTION_WEIGHT, RELATION_WEIGHT = 2.0, 1.5


class Reader(nn.Module):
    """Tokens → the state of each token, and the logits of its boundaries."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.encoder = build_encoder(config)
        self.boundaries = rare_events(self.encoder.width, len(BOUNDARIES) * len(config.schema.entities))
        self.cues = rare_events(self.encoder.width, CUES, log_odds=-3.0)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.encoder(tokens)
        # Running totals: the cues between any two entities are then one subtraction.
        cue_totals = self.cues(states).float().sigmoid().cumsum(dim=1)
        return states, cue_totals, self.boundaries(states)


class Rivalry(nn.Module):
    """Lets a pair see the other pairs that claim its head or its tail."""

    def __init__(self) -> None:
        super().__init__()
        self.claim = nn.Linear(PAIR_WIDTH, 1)
        self.own = nn.Sequential(nn.LayerNorm(PAIR_WIDTH), nn.Linear(PAIR_WIDTH, PAIR_WIDTH))
        self.rivals = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(PAIR_WIDTH, eps=0.1), nn.Linear(PAIR_WIDTH, PAIR_WIDTH)) for _ in range(2)
        )
        self.update = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)

    def forward(self, pairs: Tensor, heads: Tensor, tails: Tensor, nothing: Tensor) -> Tensor:
        claims = (pairs * self.claim(pairs).sigmoid()).float()
        seen = self.own(pairs)
        for ends, rivals in zip((heads, tails), self.rivals, strict=True):
            seen = seen + rivals(nothing.index_add(0, ends, claims)).index_select(0, ends)
        return pairs + self.update(seen.relu())


class Judge(nn.Module):
    """Token states and `Candidates` → the logits of each entity's assertions and each pair's relations."""

    def __init__(self, config: ModelConfig, width: int) -> None:
        super().__init__()
        self.edges = nn.Linear(2 * width, ENTITY_WIDTH)
        self.types = nn.Embedding(len(config.schema.entities), ENTITY_WIDTH)
        self.assertions = nn.Linear(ENTITY_WIDTH, len(ASSERTIONS))
        self.as_head = nn.Linear(ENTITY_WIDTH, PAIR_WIDTH)
        self.as_tail = nn.Linear(ENTITY_WIDTH, PAIR_WIDTH)
        self.counts = nn.Embedding(PAIR_FEATURES, PAIR_WIDTH)
        self.gap = nn.Linear(CUES, PAIR_WIDTH)
        self.match = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.rivalries = nn.ModuleList(Rivalry() for _ in range(2))
        self.relations = nn.Linear(PAIR_WIDTH, len(config.schema.relations) or 1)  # ONNX has no empty layer
        self.dropout = nn.Dropout(0.1)
        nn.init.normal_(self.types.weight, std=0.3)
        nn.init.normal_(self.counts.weight, std=0.1)

    def forward(
        self,
        states: Tensor,
        cue_totals: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        types: Tensor,
        heads: Tensor,
        tails: Tensor,
        before_gap: Tensor,
        last_of_gap: Tensor,
        features: Tensor,
    ) -> tuple[Tensor, Tensor]:
        edges = torch.cat([states.index_select(0, firsts), states.index_select(0, lasts)], dim=1)
        entities = self.dropout((self.edges(edges) + self.types(types)).relu())
        as_head = self.as_head(entities)
        head, tail = as_head.index_select(0, heads), self.as_tail(entities).index_select(0, tails)
        cues = (cue_totals.index_select(0, last_of_gap) - cue_totals.index_select(0, before_gap)).tanh()
        pairs = (head + tail + self.match(head * tail) + self.gap(cues) + self.counts(features).sum(dim=1)).relu()
        for rivalry in self.rivalries:
            pairs = rivalry(pairs, heads, tails, torch.zeros_like(as_head, dtype=torch.float32))
        return self.assertions(entities), self.relations(pairs)


class JointNetwork(Network):
    STATES = ("states", "cue_totals")

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.reader = reader = Reader(config)
        self.judge = Judge(config, reader.encoder.width)

    def loss(self, targets: Targets) -> Tensor:
        return self.loss_of(self.read(targets.batch), targets)

    def loss_of(self, outputs: list[Tensor], targets: Targets) -> Tensor:
        *states, boundaries = outputs
        assertions, relations = self.ask(states, targets.candidates)
        relations = relations[:, : targets.relations.shape[1]]
        return (
            self.binary_loss(boundaries, targets.boundaries)
            - ASSERTION_WEIGHT * (assertions.float().log_softmax(dim=1) * self.tensor(targets.assertions)).sum()
            + RELATION_WEIGHT * self.binary_loss(relations, targets.relations, targets.allowed)
        )

    def sample_question(self) -> Candidates:
        places = np.zeros(2, dtype=np.int64)
        return Candidates(*[places] * 8)._replace(features=np.zeros((2, PAIR_COUNTS), dtype=np.int64))


build = JointNetwork
