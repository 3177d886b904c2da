"""The review of results that are made by hand, with keys sent through a pseudo-terminal."""

import os
import pty
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

import pytest
from docx_builder import BOLD, build, p, run
from hypothesis import given
from hypothesis import strategies as st
from made_results import sentence
from prompt_toolkit.input import create_input
from prompt_toolkit.input.typeahead import clear_typeahead

from ctrlsimp_cli import Change, Edit, SentenceResult, Span
from ctrlsimp_cli.cli.review import Reviewer
from ctrlsimp_cli.cli.terminal import Terminal
from ctrlsimp_cli.documents.formats import load_stream, open_document
from ctrlsimp_cli.pipeline.results import block_edits
from ctrlsimp_cli.pipeline.review import Review

FIRST, SECOND = "We commence prior to noon.", "Ann left, and the dog hid."
TEXT = f"{FIRST} {SECOND}\n".encode()
RESULTS = [
    [
        sentence(
            FIRST,
            ("prior to", "before"),
            ("commence", "start", {"risk": 0.02}),
            ("commence", "stop", {"refused_because": "no", "risk": 0.01, "overruled": True}),
            ("commence prior to", "go by", {"refused_because": "lost", "risk": 0.4}),
            ("commence", "begin", {"refused_because": "lost", "risk": 0.1}),
            ("commence", "begin", {"refused_because": "lost", "risk": 0.2}),
        ),
        sentence(SECOND, (", and t", ". T", {"operation": "split"}), start=len(FIRST) + 1),
    ]
]
CLEAR, CTRL_C, CTRL_D = "\x05\x15", "\x03", "\x04"


def drain(descriptor):
    shown = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while chunk := os.read(descriptor, 4096):
            shown += chunk
    return shown.decode()


@pytest.fixture
def review(monkeypatch):
    """Gives the file that would be written, and all that the terminal showed."""
    monkeypatch.setenv("TERM", "xterm")

    def press(keys, data=TEXT, kind="txt"):
        document = open_document(load_stream(BytesIO(data), "a", kind), kind)
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        os.write(ours, f"{keys}{CTRL_C * 2}".encode())  # so that one question too many fails
        with ThreadPoolExecutor() as pool:
            shown = pool.submit(drain, ours)
            with open(theirs) as keyboard, open(os.dup(theirs), "w") as screen:  # noqa: PTH123
                clear_typeahead(create_input(keyboard))  # the last test's spare keys
                try:
                    results = Reviewer(Terminal(keyboard, screen)).review("a", document, RESULTS)
                except KeyboardInterrupt:
                    pytest.fail("it asked for more keys")
        os.close(ours)
        written = document.write([block_edits(block) for block in results])
        assert not written.kept
        return written.data, shown.result()

    return press


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("yyy", "We start before noon. Ann left. The dog hid."),
        ("nnn", f"{FIRST} {SECOND}"),
        ("n\ry\rzn", f"We commence before noon. {SECOND}"),
        ("na", "We commence before noon. Ann left. The dog hid."),
        ("yq", f"We start prior to noon. {SECOND}"),
        (f"y{CTRL_D}", f"We start prior to noon. {SECOND}"),
        ("\x1b[200~a\x1b[201~q", f"{FIRST} {SECOND}"),
        ("oyq", f"We begin prior to noon. {SECOND}"),
        ("oa", "We begin before noon. Ann left. The dog hid."),
        ("ooyn", f"We go by noon. {SECOND}"),
        ("oooyq", f"We start prior to noon. {SECOND}"),
        ("onq", f"{FIRST} {SECOND}"),
        ("yyuun?yn", f"We commence before noon. {SECOND}"),
        ("ooyuyyn", f"We start before noon. {SECOND}"),
        ("e work\ryn", f"We start work before noon. {SECOND}"),
        (f"e work{CTRL_C}nq", f"{FIRST} {SECOND}"),
        (f"e{CLEAR}We go at noon.\ry", "We go at noon. Ann left. The dog hid."),
        (f"e{CLEAR}\r\rq", f"We start prior to noon. {SECOND}"),
        (f"e{CLEAR}{FIRST}\rq", f"{FIRST} {SECOND}"),
        ("nne old\r", f"{FIRST} Ann left. The old dog hid."),
    ],
)
def test_only_what_was_accepted_is_written(review, keys, expected):
    assert review(keys)[0] == f"{expected}\n".encode()


def test_each_change_is_shown_in_its_sentence_as_accepted_so_far(review):
    _, shown = review("ooooyq")
    assert "rewording, risk 2%, wording 1 of 3" in shown
    assert "We begin \x1b[31m[-prior to-]" in shown
    assert "stop" not in shown


@pytest.mark.parametrize(
    ("kind", "form"),
    [
        ("md", "We **{}** {} [noon](a). Ann left, and the dog hid.\r\n"),
        ("html", "<p>We <b>{}</b> {} <a href=a>noon</a>. Ann left, and the dog hid.</p>"),
    ],
)
def test_an_edit_keeps_the_markup_and_cannot_touch_a_link(review, kind, form):
    source = form.format("commence", "prior to").encode()
    keys = f"e{CLEAR}We go at one.\r{CLEAR}We go at noon.\rn"
    data, shown = review(keys, source, kind)
    assert data == form.format("go", "at").encode()
    assert '"noon" is tied to the formatting' in shown


def test_typed_text_stays_text(review):
    data, _ = review("e <b>\rq", b"<p>" + TEXT, "html")
    assert data.startswith(b"<p>We start &lt;b&gt; prior")


def test_an_edit_that_the_encoding_cannot_hold_is_refused_at_once(review):
    source = TEXT.replace(b"\n", b" \xa3")
    data, shown = review("e→\r\x01\x1bf\x1bf\x1b[3~s\rq", source)
    assert "encoding cannot hold" in shown
    assert data == source.replace(b"commence", b"starts")


def test_a_word_file_is_reviewed_like_any_other(review):
    source = build(p("We ", run("commence", BOLD), f" prior to noon. {SECOND}"))
    data, _ = review("e work\rny", source, "docx")
    document = open_document(load_stream(BytesIO(data), "a"), "docx")
    assert document.blocks[0].text == "We start work prior to noon. Ann left. The dog hid."


@given(st.lists(st.sampled_from(["Ann", "a", "vet", "is", "left", ".", ",", " ", " "]), min_size=1))
def test_a_rewrite_of_a_split_comes_out_as_typed(tokens):
    split = (
        Edit(Span(0, 0), (Span(0, 3), " is ", Span(5, 10), ". ")),
        Edit(Span(3, 11)),
        Edit(Span(16, 16), (" now",)),
    )
    source = "Ann, a vet, left."
    review = Review.of(SentenceResult(Span(0, 17), source, (Change("split", split),)))
    text = "".join(tokens).strip() or "Ann"
    assert review.rewrite(review.pending[0], text, ()).result().output == text
