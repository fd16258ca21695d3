"""The manual's examples run, and its links lead somewhere."""

import doctest
import re

import pytest

from etl.settings import Settings
from etl.workspace import Workspace
from tests.stores import ROOT, SAMPLES, cypher, run, sql

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


TCM = ROOT / "docs/tcm.md"


def blocks(language, pages=None):
    pages = pages or [page for page in PAGES if page != TCM]
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)]


def test_the_queries_find_something_in_the_samples(workspace):
    run(workspace, SAMPLES)
    answers = [cypher(workspace, query) for query in blocks("cypher")] + [sql(workspace, q) for q in blocks("sql")]
    assert len(answers) >= 3
    assert all(rows and rows[0][0] for rows in answers)


def test_the_tcm_sample_leads_from_a_syndrome_to_its_herbs(tmp_path):
    with Workspace(Settings.load(home=tmp_path, model="tcm")) as workspace:
        run(workspace, TCM.with_name("tcm-sample.csv"))
        rows = cypher(workspace, *blocks("cypher", [TCM]))
    assert [(herb, str(cases)) for herb, cases in rows] == re.findall(r"^\| (\w+) \| (\d) \|$", TCM.read_text(), re.M)


def test_the_python_examples():
    failed, attempted = doctest.testfile(str(ROOT / "docs/privacy.md"), module_relative=False, encoding="utf-8")
    assert attempted > failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text(errors="ignore"), re.M)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)]
