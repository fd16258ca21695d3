"""Finds the concepts that a word stands for: its own, and the narrower ones."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa

from etl.errors import QuestionError
from etl.grouping import stored_synonyms
from etl.naming.folding import spell_as_concepts
from etl.search.matches import Match, Sited
from etl.search.names import Fit, Word, is_regimen, regimens_with
from etl.search.wordlists import FAMILIES
from etl.terms import Concept
from warehouse.mentions import containing
from warehouse.sessions import Session
from warehouse.tables import entities, relations
from warehouse.views import concepts

Family = tuple[str, ...]
_STRAY_SHARE = 0.1  # a meaning with fewer of the mentions is taken for the model's mistake


def match_word(session: Session, text: str, types: Sequence[str], exact: bool, sites: bool) -> Match:
    words, known = _read_word(session, text, types)
    regimens = regimens_with(words["Drug"].name) if {"Drug", "Therapy"} <= words.keys() and not exact else []
    clues = {clue for word in words.values() for clue in word.clues} | {*regimens}
    query = sa.select(concepts).where(concepts.c.type.in_(types), containing(concepts.c.name, clues))
    candidates = [Concept(*row) for row in session.execute(query).all()]

    fits = {own: words[own.type].fit(own.name) for own in candidates}
    if regimens:
        fits |= {own: Fit.KIND for own in candidates if own.type in _family("Drug") and is_regimen(own.name, regimens)}
    fits = {own: fit for own, fit in fits.items() if fit >= (Fit.SAME if exact else Fit.PART)}
    family = _choose_family(session, text, fits, known)

    match = Match(concepts={own for own in fits if own.type in family})
    match.deniable = {own for own in match.concepts if fits[own] == Fit.SAME or words[own.type].is_pattern}
    if sites and not exact:
        _add_sited(session, match, words, [own for own in candidates if own.type in family])
    similar = {own for own in candidates if any(form in own.name for form in words[own.type].forms)}
    match.passed_over = similar - match.everything
    return match


def _read_word(session: Session, text: str, types: Sequence[str]) -> tuple[dict[str, Word], set[Family]]:
    """The word for each type, and the families that the synonyms or its own form say it belongs to."""
    synonyms, spelt = stored_synonyms(session), spell_as_concepts(types, [text] * len(types))
    names = {kind: synonyms.preferred(kind, name) for kind, name in zip(types, spelt, strict=True)}
    listed = {kind: synonyms.listed(kind, name) for kind, name in names.items()}
    words = {}
    for kind, name in zip(types, spelt, strict=True):
        # 慢阻肺 is listed as a disease, and means the same where the model took it for a symptom.
        kin = [own for own in _family(kind) if listed.get(own)]
        preferred = names[kin[0] if kin and not listed[kind] else kind]
        words[kind] = Word(kind, preferred, {name, names[kind]}.union(*(listed[own] for own in kin)))
    return words, {_family(kind) for kind in types if listed[kind] or words[kind].tumours}


def _family(entity_type: str) -> Family:
    return next((family for family in FAMILIES if entity_type in family), (entity_type,))


def _choose_family(session: Session, text: str, fits: Mapping[Concept, Fit], known: Collection[Family]) -> Family:
    """That of the names that fit best: 胃癌 is a disease, whatever operations are named after it."""
    plausible = {own: fit for own, fit in fits.items() if fit == Fit.SAME or not known or _family(own.type) in known}
    closest = max(plausible.values(), default=None)
    best = [own for own, fit in plausible.items() if fit == closest]
    if len(families := {_family(own.type) for own in best} or {*known}) <= 1 or not best:
        return min(families, default=())
    counted = sa.select(entities.c.type, sa.func.count()).group_by(entities.c.type)
    by_type = session.execute(counted.where(session.among(entities.c.concept_id, [own.id for own in best]))).all()
    mentions: Counter[Family] = Counter()
    for entity_type, count in by_type:
        mentions[_family(entity_type)] += count
    (first, most), (_, fewer) = mentions.most_common(2)
    if fewer >= most * _STRAY_SHARE:
        choices = " or ".join(f"{entity_type}:{text} ({count:,} mentions)" for entity_type, count in sorted(by_type))
        raise QuestionError(f"{text} has more than one meaning here. Write {choices}.")
    return first


def _add_sited(session: Session, match: Match, words: Mapping[str, Word], candidates: Collection[Concept]) -> None:
    """For names such as 低分化腺癌, whose site is written apart from them."""
    tumours = {own: [t for t in words[own.type].tumours if t.lacks_site(own.name)] for own in candidates}
    if not (heads := {own.id: own for own in candidates if tumours[own]}):
        return
    located = sa.select(*relations.c["head_concept_id", "tail_concept_id"]).where(
        session.among(relations.c.head_concept_id, heads), relations.c.attribute == "sites", relations.c.confident
    )
    pairs = session.execute(located.distinct()).all()
    named = sa.select(*concepts.c["id", "name"]).where(session.among(concepts.c.id, {site for _, site in pairs}))
    sites = {row.id: row.name for row in session.execute(named)}
    found = [Sited(heads[head], site, sites[site]) for head, site in pairs]
    match.sited = {own for own in found if any(t.lies_at(own.concept.name, own.site) for t in tumours[own.concept])}
    match.rival_sites = {own.site_id for own in found if any(t.is_rival(own.site) for t in tumours[own.concept])}
