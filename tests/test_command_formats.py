"""The installed command on Markdown, HTML and Word files."""

import io
import zipfile

import docx
import pytest
from test_command import on_a_terminal

from ctrlsimp_cli.documents.docx import new_docx
from ctrlsimp_cli.documents.outline import Paragraph, Run

HARD = "You must pay the rent prior to the end of the month."
PLAIN = "before the end"
WORD_FILE = new_docx([Paragraph((Run(HARD),))])


@pytest.fixture
def ctrlsimp(command, tmp_path):
    (tmp_path / "Letter.DOCX").write_bytes(WORD_FILE)
    return lambda line, **more: command(
        "ctrlsimp", "--threads", 1, *line.split(), cwd=tmp_path, **more
    )


def test_a_word_file_is_written_beside_its_source(ctrlsimp, tmp_path):
    result = ctrlsimp("Letter.DOCX")
    assert (result.returncode, result.stdout) == (0, b"")
    assert b"wrote Letter.simple.docx" in result.stderr
    assert PLAIN in docx.Document(tmp_path / "Letter.simple.docx").paragraphs[0].text


def test_a_piped_word_file_is_recognised_and_piped_on(ctrlsimp):
    output = zipfile.ZipFile(io.BytesIO(ctrlsimp("--track-changes", stdin=WORD_FILE).stdout))
    assert b'w:author="ctrlsimp"' in output.read("word/document.xml")


def test_a_word_file_is_not_poured_onto_a_terminal(tmp_path):
    (tmp_path / "a.docx").write_bytes(WORD_FILE)
    assert b"A terminal cannot show a Word file" in on_a_terminal(tmp_path / "a.docx", "-o", "-")


def test_the_diff_of_a_word_file_is_of_its_text_and_writes_nothing(ctrlsimp, tmp_path):
    diff = ctrlsimp("Letter.DOCX --diff").stdout.decode()
    assert f"\n-{HARD}\n+" in diff and PLAIN in diff
    assert [path.name for path in tmp_path.iterdir()] == ["Letter.DOCX"]


@pytest.mark.slow
def test_the_diff_of_a_page_is_of_its_source(ctrlsimp):
    page = f"<h1>{HARD}</h1>\r\n<p>{HARD} <b>£4</b></p>\r\n".encode("cp1252")
    diff = ctrlsimp("--from html --diff", stdin=page, LC_ALL="C").stdout.decode("cp1252")
    assert f"\n <h1>{HARD}</h1>\r\n-<p>{HARD}" in diff
    assert PLAIN in diff and diff.endswith("<b>£4</b></p>\r\n")


@pytest.mark.slow
def test_markdown_becomes_a_word_file_with_revisions(ctrlsimp, tmp_path):
    ctrlsimp("--from md -o out.docx --track-changes", stdin=f"# Rent\n\n{HARD}".encode())
    assert docx.Document(tmp_path / "out.docx").paragraphs[0].style.name == "Heading 1"
    assert b"<w:delText" in zipfile.ZipFile(tmp_path / "out.docx").read("word/document.xml")


def test_a_file_with_no_prose_gets_a_warning_even_when_quiet(ctrlsimp):
    source = b"# Commence\n\n    commence now\n"
    result = ctrlsimp("--from md -q --no-paraphrase", stdin=source)
    assert (result.returncode, result.stdout) == (0, source)
    assert b"no prose found" in result.stderr
