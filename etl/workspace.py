"""The stores and the model that the settings name, each opened when it is first needed."""

from __future__ import annotations

from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from etl.settings import Settings
from warehouse.errors import StoreError

# Imports wait too: `emrkb extract` needs no database, and `emrkb sql` no model.
if TYPE_CHECKING:
    from etl.staging import Staged
    from extraction.inference.extractor import Extractor
    from extraction.models.folder import ModelFolder
    from warehouse.database import Warehouse
    from warehouse.graph.store import GraphStore


class Workspace(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings

    def private_folder(self, name: str) -> Path:
        """A folder in `home` that only its owner can open, even if `home` was made by someone else."""
        folder = self.settings.home / name
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @cached_property
    def shared_staging(self) -> Staged:
        """Where the tasks of a DAG meet, whichever machines they run on."""
        from etl.staging import Staged

        return Staged.at(self.settings.staging.get_secret_value() or self.private_folder("staging"))

    @property
    def masking_version(self) -> int:
        from etl.masking import RULES_VERSION

        return RULES_VERSION if self.settings.mask else 0

    @property
    def existing_warehouse(self) -> Warehouse:
        """For questions: an empty answer from a new warehouse in the wrong folder would pass for a true one."""
        embedded, folder = not self.settings.warehouse_url, self.settings.home / "warehouse"
        if embedded and (not folder.exists() or self.warehouse.is_unused()):
            raise StoreError(
                f"There is no knowledge base in {self.settings.home}. Load one with `emrkb run`, "
                "or set EMRKB_HOME or EMRKB_WAREHOUSE_URL."
            )
        return self.warehouse

    @cached_property
    def warehouse(self) -> Warehouse:
        from warehouse.database import Warehouse

        url = self.settings.warehouse_url.get_secret_value()
        return self.enter_context(closing(Warehouse(url or self.private_folder("warehouse") / "emrkb.sqlite")))

    @cached_property
    def graph(self) -> GraphStore:
        if url := self.settings.graph_url.get_secret_value():
            from warehouse.graph.neo4j_store import Neo4jStore

            return self.enter_context(closing(Neo4jStore(url)))

        from warehouse.graph.ladybug_store import LadybugStore

        return self.enter_context(closing(LadybugStore(self.private_folder("graph") / "emrkb.lbug")))

    @cached_property
    def model(self) -> ModelFolder:
        from extraction.models.folder import ModelFolder

        return ModelFolder.find(self.settings.model)

    @property
    def model_version(self) -> str:
        from etl import facts, timing

        return f"{self.model.version}.{facts.RULES_VERSION}.{timing.RULES_VERSION}"

    @cached_property
    def extractor(self) -> Extractor:
        from extraction.inference.extractor import Extractor

        return Extractor.open(self.model, self.settings.device, self.settings.reuse_repeats)
