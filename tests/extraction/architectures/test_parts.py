from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torchcrf import CRF

from extraction.architectures.ecrp.positions import encode_positions, find_stretches
from extraction.architectures.pipeline.questions import MARKS, pairs_to_ask, write_questions
from extraction.architectures.tagger.chains import Chain
from extraction.architectures.tagger.decoding import predict
from extraction.architectures.tagger.tags import encode_tags
from extraction.markup import parse_markup
from extraction.models.folder import ModelConfig
from extraction.models.vocabulary import Vocabulary
from extraction.training.examples import gather, labelled_examples


def targets_of(markup, schema):
    record = parse_markup(markup, schema)
    vocabulary = Vocabulary.covering([], record["text"] + MARKS)
    return gather([*labelled_examples(record, schema)], vocabulary, schema), vocabulary


def spell(tokens, vocabulary):
    return "".join(vocabulary.characters[token] for token in tokens)


def test_of_overlapping_spans_a_flat_tagger_keeps_the_longer(schema):
    targets, _ = targets_of("{D|{A|胃}癌}{D|贫血}及{A|肝}", schema)
    assert encode_tags(targets.spans, 8).tolist() == [0, 1, 2, 1, 2, 0, 5, 0]


@pytest.mark.filterwarnings("ignore:where received a uint8")
@pytest.mark.parametrize("seed", range(5))
def test_the_chain_decodes_as_the_library_that_trained_it(seed):
    torch.manual_seed(seed)
    crf, emissions, lengths = CRF(3, batch_first=True).requires_grad_(False), torch.randn(3, 4, 3), np.array([4, 1, 3])
    for parameter in crf.parameters():
        parameter.normal_()
    chain = Chain(*(getattr(crf, name).numpy() for name in Chain._fields))
    tags, chances = chain.decode(emissions.flatten(0, 1).numpy(), np.array([0, 4, 8]), lengths)

    real = np.arange(4) < lengths[:, None]
    assert tags[real.flatten()].tolist() == [tag for own in crf.decode(emissions, torch.tensor(real)) for tag in own]
    paths = torch.cartesian_prod(*[torch.arange(3)] * 4)
    of_path = crf(emissions[:1].expand(len(paths), -1, -1), paths, reduction="none").exp()
    assert chances[:4] == pytest.approx([of_path[paths[:, i] == tags[i]].sum().item() for i in range(4)], abs=1e-5)


def test_ecrp_pairs_each_beginning_with_itself_and_later_ends_of_its_sentence(schema):
    targets, vocabulary = targets_of("患有{D|{A|周围神经}病}。{S|头痛}", schema)
    batch = targets.batch
    stretches = find_stretches(encode_positions(targets.spans, len(batch.tokens)), batch)
    found = [spell(batch.tokens[first : last + 1], vocabulary) for first, last in zip(*stretches, strict=True)]
    assert sorted(found) == ["周", "周围神经", "周围神经病", "头", "头痛"]


@pytest.mark.parametrize(
    ("settings", "questions"),
    [
        ({}, ["患[痛风]用{激素},又用秋水仙碱|痛风与激素", "患[痛风]用激素,又用{秋水仙碱}|痛风与秋水仙碱"]),
        ({"same_clause": True, "context": 1}, ["患[痛风]用{激素},|痛风与激素"]),
    ],
)
def test_the_pipeline_asks_about_each_pair_that_the_schema_allows(schema, settings, questions):
    targets, vocabulary = targets_of("患{D|痛风}用{M|激素},又用{M|秋水仙碱}", schema)
    config = ModelConfig(schema, {}, vocabulary, "pipeline", {"same_clause": False, "context": 384} | settings)
    pairs = pairs_to_ask(targets.batch, targets.candidates, config)
    written = write_questions(targets.batch, targets.candidates, pairs, config)
    assert [spell(own[1:-1], vocabulary).replace("\x03", "|") for own in written] == questions


@pytest.mark.parametrize(("constrained", "spans"), [(True, [(1, 4)]), (False, [(1, 2), (3, 4)])])
def test_a_softmax_tagger_mends_a_name_that_one_doubtful_character_would_break(schema, constrained, spans):
    logits = np.array([[0, 9, 0], [0, 5, 0], [1, 0, 0.5], [0, 0, 5], [0, 0, 9]])  # O, B and I, the marks included
    engine = SimpleNamespace(read=lambda batch: (None, logits))
    config = ModelConfig(schema, {}, Vocabulary.covering([], "胃腺癌"), "bert", {"constrained": constrained})
    found = predict(engine, config.vocabulary.encode(["胃腺癌"]), config).spans
    assert [*zip(found.starts, found.ends, strict=True)] == spans
