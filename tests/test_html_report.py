"""The HTML report: its content, and in headless Chromium how it looks and behaves."""

import shutil
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from made_results import SETTINGS, file_of, run_of, sentence
from playwright.sync_api import sync_playwright

from ctrlsimp_cli.reports.html_report import html_report

HARD = (
    "The municipality will commence the comprehensive rehabilitation of the residential "
    "infrastructure as soon as the necessary authorisation is obtained from the ministry."
)
MARKUP = "<script>document.title = 1</script> <img src=x> {{ 7 * 7 }} <s> [bold] \x1b[2J"
RIVALS = [("commence", f"go {n}", {"refused_because": "it lost", "risk": 0.9}) for n in range(10)]
LETTER = file_of(
    "letter.txt",
    sentence(HARD, ("commence", "start", {"risk": 0.01}), *RIVALS),
    sentence("Ann left, and the dog hid.", (", and t", ". T", {"operation": "split"})),
    sentence("We retain it.", ("retain", "hold", {"risk": 0.3})),
    sentence("Ann, a vet, left.", (", a vet,", "", {"operation": "delete"})),
    sentence("Nous commençons.", kept_because="it is not English"),
)
ODD = file_of("<b>odd</b>.txt", sentence(f"We commence {MARKUP} {'x' * 300}.", ("We", "<i>")))
FOLDER = run_of(LETTER, ODD, file_of("empty.txt"), failures=[("bad.docx", "bad.docx: <u>bad")])


def soup(run):
    return BeautifulSoup(html_report(run), "lxml")


def texts(page, selector):
    return [" ".join(element.text.split()) for element in page.select(selector)]


def test_source_and_result_are_marked_with_the_operations_and_reasons():
    page = soup(run_of(LETTER))
    assert texts(page, "#f1-2-1 td") == [
        "Ann left, and the dog hid.",
        "Ann left. The dog hid.",
        "Split",
    ]
    assert texts(page, "#f1-2-1 :is(del, ins)") == [", and the", ". The"]
    assert texts(page, "#f1-5-1 .notes") == ["Left alone: it is not English."]
    assert texts(page, "#f1-1-1 details:not([open]) summary") == ["10 changes not made"]
    assert not page.select("#index")


def test_the_least_certain_changes_that_were_made_come_first():
    page = soup(run_of(LETTER))
    assert texts(page, "#least-certain tbody td") == [
        *("Line 7", ", a vet,", "deletion"),
        *("Line 5", "retain hold", "30%"),
        *("Line 1", "commence start", "1%"),
    ]
    assert [row["id"] for row in page.select("tr.flagged")] == ["f1-3-1", "f1-4-1"]
    assert not soup(run_of(ODD)).select("#least-certain, .flagged")


def test_the_chart_and_the_paragraphs_show_the_aim():
    page = soup(run_of(LETTER, settings=replace(SETTINGS, grade=8)))
    first = LETTER.paragraphs[0]
    row = page.select(".chart tbody tr")[1]
    assert texts(row, "th, .number") == ["Line 1", str(first.grade_before), str(first.grade_after)]
    before, after = (float(dot["cx"].rstrip("%")) for dot in row.select("circle"))
    assert before > after > float(row.select_one(".target")["x1"].rstrip("%"))
    assert texts(page, ".place .doubt") == ["above grade 8"]


def test_a_folder_has_an_index_and_every_link_leads_somewhere():
    page = soup(FOLDER)
    assert texts(page, "#index a") == ["letter.txt", "<b>odd</b>.txt", "empty.txt"]
    assert texts(page, ".failures li") == ["bad.docx: <u>bad"]
    names = [f"#{element['id']}" for element in page.select("[id]")]
    assert len(names) == len(set(names))
    assert {link["href"] for link in page.select("a")} <= set(names)


def test_text_stays_text():
    page = soup(FOLDER)
    assert not page.select("script, img, s, b, i, u")
    assert MARKUP.replace("\x1b", "\\x1b") in page.select_one("#f2-1-1 td").text


@pytest.mark.parametrize("run", [run_of(), run_of(file_of("a.txt"))])
def test_a_run_without_prose_still_has_a_page(run):
    assert "0 of 0" in texts(soup(run), "dd")


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed (Debian: chromium)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(html_report(FOLDER), "utf-8")
    page = browser.new_page()
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(path.as_uri())
    yield page
    assert (requests, messages) == ([path.as_uri()], [])
    page.close()


def shown_rows(page):
    return [row.get_attribute("id") for row in page.locator("tr[id]:visible").all()]


@pytest.mark.slow
def test_the_filter_works_from_the_keyboard_and_hides_no_link_target(page):
    assert len(shown_rows(page)) == 6
    page.get_by_label("All").focus()
    page.keyboard.press("ArrowRight")
    assert len(shown_rows(page)) == 5
    page.keyboard.press("ArrowRight")
    assert shown_rows(page) == ["f1-3-1", "f1-4-1"]
    page.locator("#least-certain a").last.click()
    assert shown_rows(page) == ["f1-1-1", "f1-3-1", "f1-4-1"]


@pytest.mark.slow
@pytest.mark.parametrize(("width", "is_beside"), [(1280, True), (360, False)])
def test_it_fits_the_screen(page, width, is_beside):
    page.set_viewport_size({"width": width, "height": 800})
    source, result, _ = (cell.bounding_box() for cell in page.locator("#f1-1-1 td").all())
    assert (source["y"] == result["y"]) == is_beside
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.title() == "Changes to 3 files"


@pytest.mark.slow
def test_it_prints_dark_on_light_without_controls(page):
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert page.locator("input:visible, summary:visible").count() == 0
    assert len(shown_rows(page)) == 6
    assert page.pdf().startswith(b"%PDF")
