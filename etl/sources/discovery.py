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
    found = list(walk(paths, exclude))
    if error := next((f for f in found if isinstance(f, SourceError)), None):
        raise error
    return Discovery([f for f in found if isinstance(f, FileSource)], [f for f in found if isinstance(f, Path)])


def walk(paths: Iterable[Path], exclude: Path | None = None) -> Iterator[FileSource | Path | SourceError]:
    """Each file under `paths` but not `exclude`, in order: a source, or just its path if its format is unknown.

    A file reached twice, as by a link, comes once. What cannot be opened comes as an error, and the walk goes on.
    """
    seen = {hash(exclude.resolve())} if exclude else set()
    for path in sorted(map(Path, paths)):
        if not path.exists():
            raise SourceError("no such file or folder: check the path", path)
        if path.is_dir() or not is_stray(path.name):
            yield from _files(path, path.resolve(), seen)


def _files(path: Path, place: Path, seen: set[int]) -> Iterator[FileSource | Path | SourceError]:
    """`place` is `path` with the links among its folders resolved."""
    try:
        target = place.resolve() if place.is_symlink() else place
        names = sorted(child.name for child in path.iterdir()) if path.is_dir() else None
    except (OSError, RuntimeError):
        yield SourceError("a folder or link cannot be opened: check its permissions and target", path)
        return
    if hash(target) in seen:
        return
    seen.add(hash(target))  # an archive's millions of paths would fill the memory
    if names is None:
        yield FileSource(path) if is_known(path.name) else path
    for name in names or ():
        if not is_stray(name):
            yield from _files(path / name, target / name, seen)
