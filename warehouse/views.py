"""The views that emrkb itself queries, so that a researcher's role can too. The migrations define them."""

import sqlalchemy as sa

from warehouse.tables import Id


def _view(name: str, ids: str, texts: str) -> sa.TableClause:
    return sa.table(
        name, *(sa.column(own, Id) for own in ids.split()), *(sa.column(own, sa.Text) for own in texts.split())
    )


concepts = _view("concepts", "id", "type name code")
spellings = _view("spellings", "concept_id", "type name")
entity_codes = _view("entity_codes", "entity_id", "type code")
