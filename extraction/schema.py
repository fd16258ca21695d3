"""Which entities and relations a model finds, and which combinations of them are allowed."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from extraction.errors import ExtractionError
from extraction.text.wordlists import SECTION_SPELLINGS

ASSERTIONS = ("present", "absent", "possible", "hypothetical", "family")
BUILT_IN = Path(__file__).with_name("schemas")
_RESERVED = set(
    "Patient Visit Code Projection HAD_VISIT HAS_CODE UNDER DENIES SUSPECTS PLANS FAMILY_HISTORY_OF".split()
)


@dataclass(frozen=True)
class EntityType:
    mark: str | None = None
    edge: str | None = None
    asserted: bool = False
    contains: Sequence[str] = ()
    lower_case: bool = False


@dataclass(frozen=True)
class RelationType:
    heads: Sequence[str]
    tails: Sequence[str]
    attribute: str | None = None
    nested: bool = False
    narrows: Literal["head", "tail"] | None = None
    threshold: float = 0.0  # the score from which a triple reaches the graph


@dataclass(frozen=True)
class Schema:
    """Types are numbered in the order they are declared; the arrays below are indexed by those numbers."""

    name: str
    entities: Mapping[str, EntityType]
    relations: Mapping[str, RelationType]
    sections: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @classmethod
    def load(cls, name_or_path: str) -> Self:
        """A built-in schema by name, or a TOML file."""
        built_in = BUILT_IN / f"{name_or_path}.toml"
        path = built_in if built_in.is_file() else Path(name_or_path)
        try:
            return cls.from_dict(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise ExtractionError(f"Cannot use {name_or_path} as a schema: {error}") from error

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            data["name"],
            {name: EntityType(**{"asserted": "edge" in own} | own) for name, own in data["entities"].items()},
            {name: RelationType(**fields) for name, fields in data.get("relations", {}).items()},
            data.get("sections", {}),
        )

    def __post_init__(self) -> None:
        named = {name for entity in self.entities.values() for name in entity.contains}
        named |= {name for relation in self.relations.values() for name in (*relation.heads, *relation.tails)}
        named |= {name for overrides in self.sections.values() for name in overrides}
        if undeclared := named - set(self.entities):
            raise ValueError(f"declare {', '.join(sorted(undeclared))} under [entities]")
        names = {*self.entities, *self.relations, *(entity.edge for entity in self.entities.values() if entity.edge)}
        if unfit := [name for name in sorted(names) if "\\" in name]:
            raise ValueError(f"the graph cannot hold a name with a backslash, as {unfit[0]} has: choose another")
        if taken := names & _RESERVED:
            raise ValueError(f"{min(taken)} is the graph's own name: choose another")
        if unknown := self.sections.keys() - SECTION_SPELLINGS.keys():
            raise ValueError(f"there is no section {min(unknown)}: choose among {', '.join(SECTION_SPELLINGS)}")

    def has_types_of(self, other: "Schema") -> bool:
        return ([*self.entities], [*self.relations]) == ([*other.entities], [*other.relations])

    @cached_property
    def asserted(self) -> NDArray[np.bool_]:
        """[type]: whether it carries an assertion."""
        return np.array([entity.asserted for entity in self.entities.values()])

    @cached_property
    def may_contain(self) -> NDArray[np.bool_]:
        """[outer type, inner type]"""
        return np.array([[name in outer.contains for name in self.entities] for outer in self.entities.values()])

    @cached_property
    def may_relate(self) -> NDArray[np.bool_]:
        """[head type, tail type, relation]"""
        relations = self.relations.values()
        return np.array(
            [
                [[head in r.heads and tail in r.tails for r in relations] for tail in self.entities]
                for head in self.entities
            ],
            dtype=bool,
        )
