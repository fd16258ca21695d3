from pathlib import Path

from extraction.markup import parse_markup
from extraction.scoring import entity_facts, triple_facts

LINES = Path(__file__).with_name("behaviour.txt").read_text(encoding="utf-8").splitlines()
CASES = [line for line in LINES if line and not line.startswith("#")]


def asserted(record):
    return {(fact, e.get("assertion")) for fact, e in zip(entity_facts(record), record["entities"], strict=True)}


def passes(markup, extractor, schema):
    expected = parse_markup(markup, schema)
    (found,) = extractor.annotate([expected["text"]])
    labelled = {fact.spans[0] for fact in entity_facts(expected)}
    between_labelled = {triple for triple in triple_facts(found) if set(triple.spans) <= labelled}
    return asserted(expected) <= asserted(found) and between_labelled == set(triple_facts(expected))


def test_the_shipped_model_passes_98_percent(extractor, schema):
    failing = [markup for markup in CASES if not passes(markup, extractor, schema)]
    assert len(CASES) >= 100
    assert len(failing) <= 0.02 * len(CASES), "\n".join(failing)


def test_one_sentence_yields_symptoms_treatment_dose_and_route(extractor, schema):
    assert passes(next(markup for markup in CASES if "原发性高血压" in markup), extractor, schema)
