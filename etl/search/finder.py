"""Matches whole terms, and never lets one match nothing in silence."""

from collections.abc import Iterator, Sequence

from etl.errors import QuestionError
from etl.grouping import stored_synonyms
from etl.search.by_code import find_codes, looks_like_a_code, match_codes, unknown_code
from etl.search.by_word import match_word
from etl.search.matches import Match, abridge
from etl.search.terms import Part, parse_term
from warehouse.graph.schema import VISIT, stored_schema
from warehouse.sessions import Session
from warehouse.vocabularies import SYNONYMS, versions


def fact_types(session: Session) -> list[str]:
    """The types that a patient can have."""
    return sorted({tail for head, _, tail in stored_schema(session).edges if head == VISIT})


def find_stale_synonyms(session: Session) -> Iterator[str]:
    if versions(session, SYNONYMS).get("") != stored_synonyms(session).version:
        yield "This emrkb ships other synonyms than the one that last loaded the base, so a term may miss names."


def match_term(session: Session, term: str, types: Sequence[str], required: bool, names_only: bool = False) -> Match:
    """A term that is not `required` may match nothing, as a rare exclusion does. It then carries a warning."""
    if not types:
        raise QuestionError(f"The base holds nothing of the type that {term} needs.")
    match, parts = Match(), parse_term(term, types)
    for part in sorted(parts, key=lambda part: part.unwanted):
        found = _match_part(session, part, [part.type] if part.type else types, names_only)
        if not found.everything:
            similar = found.describe().get("not_counted")
            hint = f" Similar names: {abridge(similar)}. *{part.text}* matches them." if similar else ""
            match.warnings.append(f"{part.text} matches no name in the base.{hint}")
        (match.remove if part.unwanted else match.add)(found)
    if not (match.everything or match.warnings):
        match.warnings.append(f"{term} leaves out every name that it matches.")
    if required and not match.everything:
        raise QuestionError(" ".join(match.warnings))
    return match


def _match_part(session: Session, part: Part, types: Sequence[str], names_only: bool) -> Match:
    codes = find_codes(session, part.text, types)
    named = Match() if part.code else match_word(session, part.text, types, part.exact, sites=not names_only)
    if codes and named.deniable:  # P53 is a gene too
        kind = min(own.type for own in named.deniable)
        raise QuestionError(f"{part.text} is a code and a name. Write code:{part.text} or {kind}:{part.text}.")
    if codes and names_only:
        raise QuestionError(
            f"{part.text} is a code, and this parameter takes names. `patients_under_code` takes codes."
        )
    if codes:
        return match_codes(session, *codes)
    if part.code or (looks_like_a_code(part.text) and not named.everything):
        raise unknown_code(part.text)
    return named
