"""What to review next, and what the verdicts on the random sample say of precision."""

import math
from collections import defaultdict
from random import Random
from statistics import NormalDist
from typing import Any, NamedTuple

import sqlalchemy as sa

from warehouse.reviews import Kind
from warehouse.sessions import Session
from warehouse.tables import entities, relations, reviews

_MOST_IDS_DRAWN = 20_000


class Precision(NamedTuple):
    model: str
    kind: Kind
    judged: int
    correct: int
    precision: float
    low: float
    high: float


def least_certain(session: Session, kind: Kind, count: int, of_type: str | None = None) -> list[dict[str, Any]]:
    """Unreviewed rows of `entities` or `relations`, lowest score first."""
    query = _unreviewed(kind, of_type)
    return [row._asdict() for row in session.execute(query.order_by(query.selected_columns.score).limit(count))]


def random_sample(
    session: Session, kind: Kind, count: int, of_type: str | None = None, random: Random | None = None
) -> list[dict[str, Any]]:
    """Unreviewed rows, each as likely as any other. Of relations, only the confident: no other is used."""
    random, query = random or Random(), _unreviewed(kind, of_type)
    key, query = (
        (entities.c.id, query) if kind == "entity" else (relations.c.head_id, query.where(relations.c.confident))
    )
    first, last = (session.connection.scalar(sa.select(end(key))) or 0 for end in (sa.func.min, sa.func.max))
    # Drawing ids and keeping those that exist is fair however they are spread, and reads no whole table.
    ids = random.sample(range(first, last + 1), min(last + 1 - first, _MOST_IDS_DRAWN))
    rows: list[sa.Row] = []
    tried = 0
    while len(rows) < count and tried < len(ids):
        drawn = ids[tried : 2 * (tried + count)]
        rows += session.execute(query.where(session.among(key, drawn)))
        tried += len(drawn)
    if len(rows) < count and len(ids) <= last - first:  # a rare type
        rows = list(session.execute(query.order_by(sa.func.random()).limit(count)))
    return [row._asdict() for row in random.sample(rows, min(count, len(rows)))]


def _unreviewed(kind: Kind, of_type: str | None) -> sa.Select:
    table = entities if kind == "entity" else relations
    return sa.select(table).where(~table.c.reviewed, table.c.type == of_type if of_type else sa.true())


def measure_precision(session: Session, confidence: float = 0.95) -> list[Precision]:
    """For each model and kind, with Wilson's interval. A finding counts once, and is right if it was only accepted."""
    verdicts = defaultdict(list)
    for review in session.execute(
        sa.select(*reviews.c["model", "kind", "finding", "verdict", "queue"]).order_by(reviews.c.id)
    ):
        verdicts[review.model, review.kind, review.finding].append(review)
    outcomes = defaultdict(list)
    for (model, kind, _), own in verdicts.items():
        if own[0].queue == "random":
            outcomes[model, kind].append(all(review.verdict == "accept" for review in own))
    return [
        Precision(*key, len(own), sum(own), sum(own) / len(own), *_wilson(sum(own), len(own), confidence))
        for key, own in sorted(outcomes.items())
    ]


def _wilson(correct: int, judged: int, confidence: float) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle, reach = correct + z**2 / 2, z * math.sqrt(correct * (judged - correct) / judged + z**2 / 4)
    return max((middle - reach) / (judged + z**2), 0), min((middle + reach) / (judged + z**2), 1)
