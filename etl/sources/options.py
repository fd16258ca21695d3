from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args
from zoneinfo import ZoneInfo

from etl.sources.column_names import FIELD_NAMES
from etl.sources.errors import SourceError

DateOrder = Literal["ymd", "dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    """What a file cannot say about itself."""

    columns: Mapping[str, str] = field(default_factory=dict)  # field → column; "" for no column
    timezone: str = "Asia/Shanghai"
    encoding: str | None = None
    date_order: DateOrder | None = None  # settles 01/02/2024

    def __post_init__(self) -> None:
        if unknown := sorted(self.columns.keys() - FIELD_NAMES.keys()):
            raise SourceError(f"--column knows no field {unknown[0]}: use one of {', '.join(FIELD_NAMES)}")
        if self.date_order not in (None, *get_args(DateOrder)):
            raise SourceError(f"--date-order is one of {', '.join(get_args(DateOrder))}")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise SourceError(f"--encoding {self.encoding} is unknown: try utf-8 or gb18030") from None
        try:
            ZoneInfo(self.timezone)
        except (LookupError, ValueError, OSError):
            raise SourceError(f"time zone {self.timezone} is unknown: write it like Asia/Shanghai") from None
