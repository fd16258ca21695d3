"""Finds the sources among files and folders."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from etl.sources.errors import SourceError
from etl.sources.files import FileSource
from etl.sources.formats import is_known
from etl.sources.strays import is_stray


@dataclass(frozen=True)
class Discovery:
    sources: list[FileSource]
    unknown: list[Path]  # files in no format we read


def discover(paths: Iterable[Path], exclude: Path | None = None) -> Discovery:
    """Search folders recursively, but for `exclude`. A file reached twice, as by a link, counts once."""
    seen = {exclude.resolve()} if exclude else set()
    files: list[Path] = []
    for path in sorted(map(Path, paths)):
        if not path.exists():
            raise SourceError("no such file or folder: check the path", path)
        if path.is_dir() or not is_stray(path.name):
            files.extend(_walk(path, seen))
    files.sort()
    return Discovery(
        sources=[FileSource(path) for path in files if is_known(path.name)],
        unknown=[path for path in files if not is_known(path.name)],
    )


def _walk(path: Path, seen: set[Path]) -> Iterator[Path]:
    try:
        target = path.resolve()
        children = sorted(path.iterdir()) if path.is_dir() else None
    except (OSError, RuntimeError):
        raise SourceError(
            "a folder or link cannot be opened: check its permissions and target", path
        ) from None
    if target in seen:
        return
    seen.add(target)
    if children is None:
        yield path
    for child in children or ():
        if not is_stray(child.name):
            yield from _walk(child, seen)
