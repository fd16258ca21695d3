"""The pages, in a real browser."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from etl.job import run_job
from etl.reviewing.reviewer import Reviewer
from extraction.markup import parse_markup
from extraction.schema import Schema
from tests.emrkb.web.calls import MARKED, TREATED, id_of
from tests.etl.findings import run_marked
from tests.services.browser import chromium
from tests.services.programs import MissingProgramError
from tests.stores import cypher, dump, note, sql

TAG = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            running = stack.enter_context(chromium())
        except MissingProgramError as error:
            pytest.skip(str(error))
        yield running


@pytest.fixture
def visit(browser, serve):
    """Opens a workspace's pages. No script may fail, break the policy or call another server."""
    problems = []

    def open_pages(workspace, address="", locale="en-US", signed_in=True):
        server = serve(workspace)
        page = stack.enter_context(browser.new_context(locale=locale, base_url=server.url)).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
        page.goto(server.link if signed_in else server.url)
        if address:
            page.goto(f"#/{address}")
        page.token = server.token
        return page

    with ExitStack() as stack:
        yield open_pages
    assert problems == []


@pytest.fixture
def alone(new_workspace):
    """For what does not depend on the graph. Masking would star out a tag's attributes."""
    return new_workspace(load_graph=False, mask=False)


def entity(page, text):
    return page.locator(".entity", has=page.locator("> .words").get_by_text(text, exact=True))


def press(page, key):
    """And waits for what it starts."""
    page.keyboard.press(key)
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def drag_over(page, words):
    """Selects plain text with the mouse."""
    left, right, y = page.locator(".text").evaluate(
        """(text, words) => {
          const node = [...text.childNodes].find((own) => own.data?.includes(words));
          const range = new Range();
          range.setStart(node, node.data.indexOf(words));
          range.setEnd(node, node.data.indexOf(words) + words.length);
          const box = range.getBoundingClientRect();
          return [box.left + 1, box.right - 1, box.top + box.height / 2];
        }""",
        words,
    )
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y)
    page.mouse.up()


def test_from_a_search_to_a_sentence_and_its_note(alone, schema, visit, tmp_path):
    marked = f"𠮷😀。既往史：2016年诊为{{D1|{{A|直肠}}癌}}，予{{M>1|卡培他滨}}。\n无{{S-|发热}}。{TAG}"
    run_marked(alone, schema, note("1", marked, noted_at="2026-03-04", note_type=TAG))
    run_job(alone, [dump(tmp_path / f"{TAG}.jsonl", note("2", ""))])
    page = visit(alone)
    expect(page.locator(".opening a")).to_contain_text(TAG)
    assert "token" not in page.url

    page.get_by_role("searchbox").fill("希罗达")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="卡培他滨").click()
    page.locator(".graph .node", has_text="直肠癌").click()
    expect(page.locator(".graph .node")).to_have_count(3)
    page.locator(".graph").get_by_text("treated with · 1").click()
    expect(page.locator("blockquote mark")).to_have_text(["直肠癌", "卡培他滨"])
    page.get_by_role("link", name="Note 1").click()

    expect(page.locator(".text .chosen")).to_have_text(["直肠癌", "卡培他滨"])
    assert page.locator(".text").text_content() == parse_markup(marked, schema)["text"]
    expect(page.locator("h1")).to_contain_text(TAG)
    expect(page.locator(".entity .entity")).to_have_attribute("data-label", "Anatomy")
    expect(entity(page, "卡培他滨")).to_have_attribute("data-when", "2016\nhistory")
    expect(entity(page, "发热").locator(".assertion")).to_have_attribute("data-name", "absent")
    arc, tail = page.locator(".link.chosen").bounding_box(), entity(page, "卡培他滨").bounding_box()
    assert tail["x"] < arc["x"] + arc["width"] < tail["x"] + tail["width"]
    page.set_viewport_size({"width": 260, "height": 700})
    expect(page.locator(".link.chosen text")).to_have_count(2)  # its ends are now on two lines

    page.goto("#/runs")
    expect(page.locator("section").last).to_contain_text(f"{TAG}.jsonl")
    expect(page.locator("span.failed")).to_have_count(1)
    expect(page.locator("img")).to_have_count(0)
    page.goto("#/notes/99")
    expect(page.locator("main")).to_contain_text("There is no note 99")


def test_correcting_a_note(new_workspace, schema, visit):
    workspace = new_workspace()
    run_marked(workspace, schema, note("1", f"𠮷😀有咳嗽。{MARKED}"))
    page = visit(workspace, "notes/1")
    expect(page.locator(".link")).to_have_count(2)
    page.get_by_label("Reviewer's name").fill("ar")  # typing gives no verdict

    drag_over(page, "咳嗽")
    page.get_by_label("Type").select_option("Symptom")
    press(page, "Enter")
    expect(entity(page, "咳嗽")).to_have_attribute("data-label", "✓ Symptom")
    assert sql(workspace, "SELECT start_char, end_char FROM entities WHERE text = '咳嗽'") == [(3, 5)]

    entity(page, "头痛").click()
    press(page, "c")
    page.get_by_label("Assertion").select_option("possible")
    drag_over(page, "加重")
    page.get_by_label("Start").fill("20")
    press(page, "Enter")
    assert sql(workspace, "SELECT edge FROM entities WHERE text = '头痛加重'") == [("SUSPECTS",)]

    page.locator(".link").get_by_text("treated with").click()
    press(page, "r")
    expect(page.locator(".link")).to_have_count(1)
    press(page, "ArrowRight")
    expect(page.locator(".subject")).to_have_text("40mg")
    expect(page.locator(".verdicts small")).to_contain_text(["Rejected · ar", "Changed · ar", "Added · ar"])
    expect(page.locator("#graph-state")).to_be_empty()
    assert cypher(workspace, TREATED) == []
    press(page, "u")
    expect(page.locator(".link")).to_have_count(2)

    entity(page, "顺铂").click()
    Reviewer(workspace, publishes=False).judge_entity(id_of(workspace, "顺铂"), False)
    press(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    expect(entity(page, "顺铂")).to_have_count(0)


def test_the_queues(alone, schema, visit):
    run_marked(alone, schema, note("1", MARKED))
    with alone.warehouse.writing() as session:
        session.connection.exec_driver_sql("UPDATE entities SET score = 1 - start_char / 100.0")
    page = visit(alone, "review")
    subject, precision = page.locator(".subject"), page.locator(".precision")
    for shown, key in (("头痛", "s"), ("40mg", "r"), ("顺铂", "u"), ("40mg", "a")):
        expect(subject).to_have_text(shown)
        press(page, key)
    assert sql(alone, "SELECT verdict, queue FROM reviews") == [("accept", "least_certain")]

    page.get_by_role("link", name="Random sample").click()
    expect(page.locator(".tabs [aria-current]")).to_have_text(["Entities", "Random sample"])
    page.keyboard.down("a")
    expect(precision).to_contain_text("1 of 1 right")
    press(page, "a")  # still held down
    assert sql(alone, "SELECT count(*) FROM reviews") == [(2,)]
    press(page, "a")
    press(page, "r")
    expect(precision).to_contain_text("Entities 66.7% · 2 of 3 right")
    expect(precision).to_contain_text("95% interval 20.8%–93.9%")
    expect(page.locator(".finding")).to_contain_text("Nothing is left")
    press(page, "u")
    expect(subject).to_be_visible()

    page.get_by_role("link", name="Relations").click()
    expect(subject).to_contain_text("→")
    press(page, "r")
    expect(precision).to_contain_text("Relations 0.0%")


def test_signing_in_and_languages_with_a_schema_of_ones_own(alone, visit):
    types = {"Drug": {"mark": "M", "edge": "TOOK_DRUG"}, "constructor": {"mark": "C"}}
    own = {"name": "own", "entities": types, "relations": {"PUT_ON": {"heads": ["Drug"], "tails": ["constructor"]}}}
    page = visit(alone, "notes/1", "zh-CN", signed_in=False)
    for token, answer in (("wrong", "令牌错误"), (page.token, "There is no knowledge base")):
        page.get_by_label("访问令牌").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(answer)

    run_marked(alone, Schema.from_dict(own), note("1", "未用{M-1|艾叶}敷{C>1|合谷}。"))
    page.reload()
    expect(entity(page, "艾叶")).to_have_attribute("data-label", "药物")
    expect(page.locator(".assertion")).to_have_attribute("data-name", "否定")
    expect(entity(page, "合谷")).to_have_attribute("data-label", "constructor")
    expect(page.locator(".link text")).to_have_text("PUT_ON")
    page.get_by_role("button", name="English").click()
    expect(entity(page, "艾叶")).to_have_attribute("data-label", "Drug")
