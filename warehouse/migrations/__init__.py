"""Alembic migrations, applied whenever a warehouse is opened."""

from pathlib import Path

import sqlalchemy as sa

from warehouse.errors import StoreError

VERSION_TABLE = "emrkb_version"  # not Alembic's default, which another program in the database may use
_FOLDER = Path(__file__).parent
# A migration's file starts with its revision, so that the usual check needs no slow import of Alembic.
_REVISIONS = sorted(path.name[:4] for path in _FOLDER.glob("versions/[0-9]*.py"))


def is_current(connection: sa.Connection) -> bool:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return False
    revision = connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision not in _REVISIONS:
        raise StoreError("The warehouse was written by a newer emrkb. Upgrade emrkb to open it.")
    return revision == _REVISIONS[-1]


def upgrade(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
