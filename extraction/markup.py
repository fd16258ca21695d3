"""Labels written inline, as in the labelling guide: 诊为{D1|高血压}，予{M>1|氨氯地平}，无{S-|头痛}."""

import re

from extraction.errors import ExtractionError
from extraction.records import Entity, Record, Relation
from extraction.schema import ASSERTIONS, Schema

ASSERTION_MARKS = dict(zip(("", "-", "?", "~", "@"), ASSERTIONS, strict=True))
_TOKEN = re.compile(
    r"\{(?P<mark>[A-Z])(?P<assertion>[-?~@]?)(?P<id>\d*)(?:>(?P<links>\d+(?:,\d+)*))?\||(?P<close>\})|.", re.S
)


def parse_markup(markup: str, schema: Schema) -> Record:
    """The plain text and its labels. Either end of a relation may point; the two types give its name."""
    type_of = {entity.mark: name for name, entity in schema.entities.items()}
    text = ""
    entities: list[Entity] = []
    unclosed: list[int] = []
    numbered: dict[str, int] = {}
    pointers: list[tuple[int, str]] = []
    pairs: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(markup):
        if token["mark"]:
            if token["mark"] not in type_of:
                raise ExtractionError(f"The schema has no type marked {token['mark']}")
            index = len(entities)
            entities.append(Entity(start=len(text), end=len(text), type=type_of[token["mark"]]))
            if schema.entities[entities[index]["type"]].asserted:
                entities[index]["assertion"] = ASSERTION_MARKS[token["assertion"]]
            if token["id"] and numbered.setdefault(token["id"], index) != index:
                raise ExtractionError(f"Two entities are numbered {token['id']}")
            pointers += [(index, link) for link in re.findall(r"\d+", token["links"] or "")]
            pairs += [(outer, index) for outer in unclosed]
            unclosed.append(index)
        elif token["close"] and unclosed:
            entities[unclosed.pop()]["end"] = len(text)
        else:
            text += token[0]
    if unclosed:
        raise ExtractionError("An entity lacks its closing brace")
    if missing := {link for _, link in pointers} - set(numbered):
        raise ExtractionError(f"No entity is numbered {min(missing)}")
    pairs += [(index, numbered[link]) for index, link in pointers]
    return Record(text=text, entities=entities, relations=[_relate(*pair, entities, schema) for pair in pairs])


def _relate(one: int, other: int, entities: list[Entity], schema: Schema) -> Relation:
    for name, relation in schema.relations.items():
        for head, tail in ((one, other), (other, one)):
            if entities[head]["type"] in relation.heads and entities[tail]["type"] in relation.tails:
                return Relation(head=head, tail=tail, type=name)
    raise ExtractionError(f"No relation ties {entities[one]['type']} to {entities[other]['type']}")
