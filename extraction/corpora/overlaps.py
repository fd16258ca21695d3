"""How the labels of one record lie to each other."""

from collections.abc import Iterator, Sequence

from extraction.records import Entity


def overlapping(entities: Sequence[Entity]) -> Iterator[tuple[Entity, Entity]]:
    """Each pair that shares a character, in reading order: where they nest, the outer comes first."""
    still_open: list[Entity] = []
    for entity in sorted(entities, key=lambda entity: (entity["start"], -entity["end"])):
        still_open = [earlier for earlier in still_open if earlier["end"] > entity["start"]]
        yield from ((earlier, entity) for earlier in still_open)
        still_open.append(entity)


def nests(outer: Entity, inner: Entity) -> bool:
    return inner["end"] <= outer["end"] and inner["end"] - inner["start"] < outer["end"] - outer["start"]
