"""Settings come from flags, then EMRKB_* variables, then emrkb.toml."""

import hashlib
import json
import os
import tomllib
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as UnparsedVariableError

from etl.errors import SettingsError
from etl.sources import DatabaseSource, DateOrder, ReadOptions, SourceError


class DatabaseTable(BaseModel):
    """Notes in the hospital's own database."""

    model_config = ConfigDict(extra="forbid")

    url: SecretStr
    table: str  # or a query


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EMRKB_", env_ignore_empty=True, extra="forbid")

    home: Path = Path("emrkb-data")
    warehouse_url: SecretStr = SecretStr("")  # empty: SQLite in `home`
    graph_url: SecretStr = SecretStr("")  # empty: Ladybug in `home`
    model: str = "clinical"
    device: str = "auto"
    reuse_repeats: bool = True
    load_graph: bool = True
    query_seconds: float = Field(60, ge=0)  # 0: no limit

    inbox: Path | None = None
    databases: list[DatabaseTable] = Field(default_factory=list)
    schedule: str = "0 2 * * *"
    settle_seconds: float = Field(15, ge=0)
    retry_seconds: float = Field(300, ge=0)
    staging: SecretStr = SecretStr("")  # empty: in `home`
    parallel_tasks: int = Field(2, ge=1)
    inference_pool: str = "default_pool"
    inference_queue: str = "default"

    system: str = "default"
    timezone: str = "Asia/Shanghai"
    columns: dict[str, str] = Field(default_factory=dict)
    encoding: str | None = None
    date_order: DateOrder | None = None
    mask: bool = True
    max_reject_share: float = Field(0.1, ge=0, le=1)
    shard_characters: int = Field(250_000, ge=1)

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """A flag that is None was not given."""
        try:
            settings = cls(**{name: value for name, value in flags.items() if value is not None})
            _ = settings.read_options
        except SourceError as error:
            raise SettingsError(str(error)) from None
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors())
            raise SettingsError(f"A setting is wrong. {'; '.join(problems)}.") from None
        except UnparsedVariableError as error:
            raise SettingsError(f"Write the variable as JSON: {error}.") from None
        return settings

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # An empty variable is unset, except that an empty URL overrules the file and asks for the embedded store.
        embedded = {name: "" for name in ("warehouse_url", "graph_url") if os.getenv(f"EMRKB_{name.upper()}") == ""}
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file() | embedded)

    def now(self) -> datetime:
        """Hospital time."""
        return datetime.now(ZoneInfo(self.timezone)).replace(tzinfo=None, microsecond=0)

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions(self.columns, self.timezone, self.encoding, self.date_order)

    @property
    def database_sources(self) -> list[DatabaseSource]:
        return [DatabaseSource(database.url.get_secret_value(), database.table) for database in self.databases]

    @property
    def reading_digest(self) -> str:
        """Changes with any setting that changes which notes a file gives."""
        given = {name: value for name, value in asdict(self.read_options).items() if value}
        return hashlib.sha256(json.dumps([self.system, given], sort_keys=True).encode()).hexdigest()[:16]


def _read_file() -> dict[str, Any]:
    named = os.environ.get("EMRKB_CONFIG")
    path = Path(named or "emrkb.toml")
    if not named and not path.exists():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SettingsError(f"Cannot read {path} as TOML in UTF-8: {error}") from None
