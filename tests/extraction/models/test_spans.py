import numpy as np

from extraction.markup import parse_markup
from extraction.models.spans import CONTINUES, ENDS, STARTS, decode_spans
from extraction.training.examples import labelled_examples


def boundaries_of(markup, schema):
    (example,) = labelled_examples(parse_markup(markup, schema), schema)
    return example.boundaries.astype(np.float32)


def decode(boundaries, schema):
    spans = decode_spans(boundaries, schema, threshold=0.4)
    return [(start, end, [*schema.entities][kind]) for start, end, kind, _ in zip(*spans, strict=True)]


def test_nested_and_touching_spans_survive_the_round_trip(schema):
    boundaries = boundaries_of("{S|{A|右下腹}疼痛}{S|恶心}{A|肝}", schema)
    assert decode(boundaries, schema) == [(0, 5, "Symptom"), (0, 3, "Anatomy"), (5, 7, "Symptom"), (7, 8, "Anatomy")]


def test_of_two_types_for_one_span_the_likelier_stays(schema):
    boundaries = 0.45 * boundaries_of("{D|贫血}", schema) + 0.55 * boundaries_of("{S|贫血}", schema)
    assert decode(boundaries, schema) == [(0, 2, "Symptom")]


def test_a_span_that_lost_does_not_push_out_another(schema):
    parts = {0.9: "{S|恶心}呕吐物", 0.6: "恶{D|心呕}吐物", 0.5: "恶心{M|呕吐}物"}
    boundaries = sum(score * boundaries_of(markup, schema) for score, markup in parts.items())
    assert decode(boundaries, schema) == [(0, 2, "Symptom"), (2, 4, "Drug")]


def test_a_span_scores_as_its_weakest_boundary(schema):
    boundaries = np.zeros((2, 3, len(schema.entities)), dtype=np.float32)
    boundaries[0, STARTS, 0], boundaries[0, CONTINUES, 0], boundaries[1, ENDS, 0] = 1, 0.5, 0.75
    assert decode_spans(boundaries, schema, threshold=0.4).scores.tolist() == [0.5]
