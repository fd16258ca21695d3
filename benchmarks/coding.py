"""Times loading a table of diagnoses, coding names by it, and what it adds to a small run."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from tempfile import mkdtemp

from benchmarks.bases import USUAL, copy_of, embedded_bases, values
from benchmarks.growth import grown
from benchmarks.job import write_dump
from benchmarks.processes import Cost, run_emrkb
from benchmarks.rows import Growth
from benchmarks.workspaces import open_base
from etl.naming.tables import Term, read_code_table

NAMES, NIGHTLY_NOTES, INVENTED_TERMS = 1_000, 100, 36_000
_SIDES = ["", "左", "右", "双侧"]


def measure(notes: list[str], folder: Path, table: Path | None = None, pairs: Path | None = None) -> Iterator[Growth]:
    """`pairs` are names with their terms in `table`, as `codes load --synonyms` takes them."""
    bases, random = embedded_bases(notes, folder), Random(0)
    with open_base(bases[0]) as workspace:
        diseases, sites = (
            values(workspace, f"SELECT name FROM concepts WHERE type = '{kind}' ORDER BY name")
            for kind in ("Disease", "Anatomy")
        )

    def invent_names(count: int) -> list[str]:
        drawn = ("".join(map(random.choice, (_SIDES, sites, diseases))) for _ in range(2 * count))
        return [*dict.fromkeys(drawn)][:count]

    terms = read_code_table(table) if table else _with_codes(invent_names(INVENTED_TERMS))
    tenth, whole = _write_table(terms[::10], folder / "tenth.tsv"), _write_table(terms, folder / "whole.tsv")

    def load(path: Path, home: Path, *more: object) -> Cost:
        return run_emrkb("codes", "load", path, "--type=Disease", *more, home=home, load_graph=False)

    into_empty = (load(path, Path(mkdtemp(dir=folder))) for path in (tenth, whole))
    yield grown("codes load, into an empty base", f"{len(terms[::10]):,} terms", into_empty)

    dump = write_dump(notes[-NIGHTLY_NOTES:], Path(mkdtemp(dir=folder)))
    names = invent_names(10 * NAMES)

    def run_nightly(homes: Sequence[Path], vocabulary: str) -> Growth:
        runs = (run_emrkb("run", dump, home=copy_of(home), load_graph=False) for home in homes)
        return grown(f"run of {NIGHTLY_NOTES} notes with {vocabulary}, without the graph", USUAL, runs)

    yield run_nightly(bases, "no table")
    for vocabulary, more in {"a table": [], **({"a table and pairs": ["--synonyms", pairs]} if pairs else {})}.items():
        homes = [*map(copy_of, bases)]
        yield grown(f"codes load of {vocabulary}, without the graph", USUAL, (load(whole, own, *more) for own in homes))
        matches = (
            run_emrkb("codes", "match", "--type=Disease", "--", *names[:count], home=homes[0])
            for count in (NAMES, 10 * NAMES)
        )
        yield grown(f"codes match with {vocabulary}", f"{NAMES:,} names", matches)
        yield run_nightly(homes, vocabulary)


def _with_codes(names: Sequence[str]) -> list[Term]:
    """Of the national ICD-10's shape, thirty to a category."""
    places = product("ABCDEGHIJKLNQ", range(100), range(30))
    return [*map(Term, (f"{letter}{number:02}.{leaf:02}0" for letter, number, leaf in places), names)]


def _write_table(terms: Sequence[Term], path: Path) -> Path:
    path.write_text("".join(f"{code}\t{term}\n" for code, term in terms), encoding="utf-8")
    return path
