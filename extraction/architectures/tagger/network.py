"""The flat taggers: scores for each character's tags, under a softmax or a CRF."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.architectures.tagger.tags import OUTSIDE, count_tags, encode_tags, may_follow
from extraction.models.encoders import build_encoder
from extraction.models.folder import ModelConfig
from extraction.models.layers import BiLstm, SentenceDropout, mirror_of
from extraction.models.network import Network
from extraction.models.targets import Targets
from extraction.models.vocabulary import PAD

FORBIDDEN = -10.0


class NeuralReader(nn.Module):
    """An encoder, perhaps a BiLSTM, and a linear layer."""

    def __init__(self, config: ModelConfig, tags: int) -> None:
        super().__init__()
        self.encoder = build_encoder(config)
        hidden = config.settings.get("hidden")
        self.lstm = BiLstm(self.encoder.width, hidden) if hidden else None
        self.dropout = SentenceDropout(config.settings["dropout"])
        self.tags = nn.Linear(2 * hidden if hidden else self.encoder.width, tags)
        self.tags.bias.data[OUTSIDE] = 3.0

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        states = self.dropout(self.encoder(tokens))
        if self.lstm:
            states = self.dropout(self.lstm(states, mirror_of(tokens)))
        return (self.tags(states),)


class WindowReader(nn.Module):
    """Sums a weight for each character within reach and, hashed, for each pair of neighbours among them."""

    PAIR_BUCKETS = 524_287

    def __init__(self, config: ModelConfig, tags: int) -> None:
        super().__init__()
        self._reach, self._characters = config.settings.get("reach", 0), len(config.vocabulary.characters)
        self._singles = (2 * self._reach + 1) * self._characters
        rows = self._singles + (self.PAIR_BUCKETS if self._reach else 0)
        self.features = nn.Embedding.from_pretrained(torch.zeros(rows, tags), freeze=False)

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        padded = functional.pad(tokens, (self._reach, self._reach), value=PAD)
        near = [padded[:, i : i + tokens.shape[1]] for i in range(2 * self._reach + 1)]
        singles = [place * self._characters + own for place, own in enumerate(near)]
        pairs = [
            self._singles + (single * 40_009 + following) % self.PAIR_BUCKETS
            for single, following in zip(singles, near[1:], strict=False)
        ]
        return (self.features(torch.stack(singles + pairs, dim=-1)).sum(dim=2),)


class Tagger(Network):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        tags = count_tags(len(config.schema.entities))
        self.reader = (WindowReader if config.encoder["kind"] == "window" else NeuralReader)(config, tags)
        if config.settings.get("crf"):
            from torchcrf import CRF

            self.crf = CRF(tags, batch_first=True)
            forbidden = torch.from_numpy(~may_follow(tags))
            self.crf.transitions.data[forbidden] = self.crf.start_transitions.data[forbidden[OUTSIDE]] = FORBIDDEN

    def loss(self, targets: Targets) -> Tensor:
        batch = targets.batch
        tags = self.tensor(batch.pad(encode_tags(targets.spans, len(batch.tokens))))[:, 1:-1]
        logits = self.reader(self.tokens(batch))[0].float()[:, 1:-1]
        real = torch.arange(tags.shape[1], device=self.device) < self.tensor(batch.lengths)[:, None] - 2
        if self.config.settings.get("crf"):
            return -self.crf(logits, tags, real)
        return functional.cross_entropy(logits[real], tags[real], reduction="sum")


class HiddenMarkovTagger(Tagger):
    """A chain whose scores are the logarithms of counted frequencies. Taking its loss counts the batch in."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.requires_grad_(False)
        self._emissions = np.zeros(self.get_parameter("reader.features.weight").shape)
        self._moves = np.zeros((self.crf.num_tags + 1,) * 2)  # the last tag is the edge of a sentence

    def loss(self, targets: Targets) -> Tensor:
        batch, edge = targets.batch, self.crf.num_tags
        tags = encode_tags(targets.spans, len(batch.tokens))
        tags[batch.marks] = edge
        np.add.at(self._emissions, (batch.tokens[tags != edge], tags[tags != edge]), 1)
        np.add.at(self._moves, (tags[:-1], tags[1:]), 1)
        self._moves[edge, edge] = 0
        moves = self._log_frequencies(self._moves, axis=1)
        self.get_parameter("reader.features.weight").copy_(self._log_frequencies(self._emissions, axis=0))
        self.crf.transitions.copy_(moves[:edge, :edge])
        self.crf.start_transitions.copy_(moves[edge, :edge])
        self.crf.end_transitions.copy_(moves[:edge, edge])
        return super().loss(targets)

    def _log_frequencies(self, counts: np.ndarray, axis: int) -> Tensor:
        smoothed = counts + self.config.settings["smoothing"]
        return self.tensor(np.log(smoothed / smoothed.sum(axis=axis, keepdims=True)))


def build(config: ModelConfig) -> Tagger:
    return (HiddenMarkovTagger if config.architecture == "hmm" else Tagger)(config)
