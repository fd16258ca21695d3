"""Writes each pair of entities as a text for the classifier: 诊为[高血压]，予{氨氯地平}, a separator, 高血压与氨氯地平.

The brackets tell two mentions of one name apart. Cleaned text has none of its own.
"""

from typing import NamedTuple

import numpy as np

from extraction.models.folder import ModelConfig
from extraction.models.pairs import Candidates
from extraction.models.vocabulary import CLOSE, COMMA, OPEN, SEMICOLON, Batch
from extraction.ragged import Ints

MARKS = "[]{}与"
_LONGEST_NAME = 48  # so that a window and both names fit in a BERT


class Questions(NamedTuple):
    batch: Batch
    head_marks: Ints
    tail_marks: Ints


def pairs_to_ask(batch: Batch, candidates: Candidates, config: ModelConfig) -> Ints:
    if not config.settings["same_clause"]:
        return np.arange(len(candidates.heads))
    clause = np.cumsum(np.isin(batch.tokens, (COMMA, SEMICOLON)))
    return np.flatnonzero(clause[candidates.before_gap] == clause[candidates.last_of_gap])


def write_questions(batch: Batch, candidates: Candidates, pairs: Ints, config: ModelConfig) -> list[Ints]:
    *brackets, conjunction = config.vocabulary.encode([MARKS]).tokens[1:-1]
    questions = []
    for ends in zip(candidates.heads[pairs], candidates.tails[pairs], strict=True):
        edges = np.stack([candidates.firsts[[*ends]], candidates.lasts[[*ends]] + 1], axis=1)
        sentence = batch.sentence_of(edges[0, 0])
        start = max(batch.starts[sentence] + 1, edges.min() - config.settings["context"])
        end = min(batch.starts[sentence] + batch.lengths[sentence] - 1, edges.max() + config.settings["context"])
        marked = np.insert(batch.tokens[start:end], edges.flatten() - start, brackets)
        head, tail = (batch.tokens[first:beyond][:_LONGEST_NAME] for first, beyond in edges)
        questions.append(np.concatenate([[OPEN], marked, [CLOSE], head, [conjunction], tail, [CLOSE]]))
    return questions


def gather_questions(questions: list[Ints], rows: Ints, config: ModelConfig) -> Questions:
    batch = Batch(np.concatenate([questions[row] for row in rows]), np.array([len(questions[row]) for row in rows]))
    head_mark, tail_mark = config.vocabulary.encode(["[{"]).tokens[1:-1]
    return Questions(batch, np.flatnonzero(batch.tokens == head_mark), np.flatnonzero(batch.tokens == tail_mark))
