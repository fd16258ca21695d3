"""CasRel: pointers find the subjects; given one, pointers for each relation find its objects."""

import numpy as np
from torch import Tensor, nn

from extraction.architectures.casrel.pointers import DISTANCES, Pointers, point
from extraction.models.encoders import build_encoder
from extraction.models.folder import ModelConfig
from extraction.models.network import Network, rare_events
from extraction.models.spans import ENDS, STARTS
from extraction.models.targets import Targets
from extraction.ragged import expand, row_starts

WIDTH = 128


class Reader(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.encoder = build_encoder(config)
        self.pointers = rare_events(self.encoder.width, 2 * len(config.schema.entities))

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder(tokens)
        return states, self.pointers(states)


class Judge(nn.Module):
    """A hidden layer joins subject and token: a plain sum would give every subject the same favourite objects."""

    def __init__(self, config: ModelConfig, width: int) -> None:
        super().__init__()
        self.subject, self.token = nn.Linear(width, WIDTH), nn.Linear(width, WIDTH)
        self.types, self.distances = nn.Embedding(len(config.schema.entities), WIDTH), nn.Embedding(DISTANCES, WIDTH)
        self.pointers = rare_events(WIDTH, 2 * len(config.schema.relations), log_odds=-5.0)
        for embedding in (self.types, self.distances):
            nn.init.normal_(embedding.weight, std=0.3)

    def forward(
        self,
        states: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        types: Tensor,
        subjects: Tensor,
        places: Tensor,
        distances: Tensor,
    ) -> tuple[Tensor]:
        entities = self.subject((states.index_select(0, firsts) + states.index_select(0, lasts)) / 2) + self.types(
            types
        )
        tokens = self.token(states).float()
        joined = entities.index_select(0, subjects) + tokens.index_select(0, places) + self.distances(distances)
        return (self.pointers(joined.relu()),)


class CasRel(Network):
    STATES = ("states",)

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.reader = reader = Reader(config)
        self.judge = Judge(config, reader.encoder.width)

    def loss(self, targets: Targets) -> Tensor:
        batch, spans, candidates = targets.batch, targets.spans, targets.candidates
        may_head = np.asarray(self.config.schema.may_relate.any(axis=1))[spans.types]
        sentence = batch.sentence_of(spans.starts)
        lengths = batch.lengths[sentence] * may_head.any(axis=1)
        subjects, places = expand(batch.starts[sentence], lengths)

        objects = np.zeros((len(places), 2, may_head.shape[1]), dtype=np.float32)
        origins = (row_starts(lengths) - batch.starts[sentence])[candidates.heads]
        for pointer, edges in enumerate((candidates.firsts, candidates.lasts)):
            np.maximum.at(objects[:, pointer], origins + edges[candidates.tails], targets.relations)

        *states, entity_pointers = self.read(batch)
        (object_pointers,) = self.ask(states, point(spans, subjects, places))
        entity_loss = self.binary_loss(entity_pointers, targets.boundaries[:, [STARTS, ENDS]])
        return entity_loss + self.binary_loss(object_pointers, objects, may_head[subjects, None].astype(np.float32))

    def sample_question(self) -> Pointers:
        return Pointers(*[np.zeros(2, dtype=np.int64)] * len(Pointers._fields))


build = CasRel
