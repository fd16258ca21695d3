import pytest

from extraction.corpora.schemas import choose_schema
from extraction.markup import parse_markup
from extraction.schema import Schema
from extraction.training.recipe import Recipe

ALL_FIVE = "{S|咳}{S-|热}{S?|喘}{S~|痛}{S@|晕}"


def renamed(record, **names):
    entities = [
        {"start": e["start"], "end": e["end"], "type": names.get(e["type"], e["type"])} for e in record["entities"]
    ]
    return record | {"entities": entities}


def test_labels_get_the_built_in_schema_that_fits(schema):
    assert choose_schema([parse_markup("{D|痛风}", schema)]).name == "clinical"
    assert choose_schema([parse_markup("{S|口苦}{Z|肝火}", Schema.load("tcm"))]).name == "tcm"


def test_other_labels_get_a_schema_of_their_own(schema):
    own = choose_schema([renamed(parse_markup("{D1|{A|胃}癌}予{M>1|顺铂}", schema), Disease="dis", Anatomy="bod")])
    assert {name: (entity.edge, entity.asserted, entity.contains) for name, entity in own.entities.items()} == {
        "Drug": ("TOOK_DRUG", True, []),
        "bod": ("HAS_BOD", True, []),
        "dis": ("HAS_DIS", True, ["bod"]),
    }
    assert (own.relations["TREATED_WITH"].heads, own.relations["TREATED_WITH"].tails) == (["dis"], ["Drug"])


@pytest.mark.parametrize(
    ("architecture", "markup", "borrows_symptoms"),
    [
        ("joint", ALL_FIVE * 10, False),
        ("joint", ALL_FIVE * 9, True),
        ("joint", "{S|咳}{S-|热}" * 50, True),
        ("bert", ALL_FIVE * 10, True),
    ],
    ids=["enough", "too few", "no relative", "a tagger"],
)
def test_a_model_keeps_only_the_assertions_that_it_can_learn(schema, architecture, markup, borrows_symptoms):
    records = [parse_markup(markup, schema)]
    borrows = Recipe(architecture, schema, records, records).borrows
    assert ("Symptom" in borrows, "Disease" in borrows, "Dose" in borrows) == (borrows_symptoms, True, False)


def test_one_new_type_leaves_the_known_ones_their_meaning(schema):
    own = choose_schema([renamed(parse_markup("{D|{A|胃}癌}{R|II期}", schema), Value="Stage")])
    assert (own.name, own.relations["LOCATED_AT"].narrows, own.relations["LOCATED_AT"].attribute) == (
        "local",
        "head",
        "sites",
    )


def test_a_known_schema_gains_the_nestings_of_the_labels(schema):
    record = {
        "text": "胃切除术",
        "entities": [{"start": 0, "end": 4, "type": "Surgery"}, {"start": 0, "end": 1, "type": "Anatomy"}],
    }
    assert choose_schema([record | {"relations": []}]).entities["Surgery"].contains == ["Anatomy"]
