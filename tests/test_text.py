import io
import re

import pytest
from format_edits import edits_for
from hypothesis import given
from hypothesis import strategies as st

from ctrlsimp_cli import Edit, FileError, Span
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.documents.text_file import read_path, read_stream, write_path
from ctrlsimp_cli.edits import apply_edits

WRAPPED = """\
  1. The tenant shall keep the garden tidy and
     shall put the bins out on the night before
     each collection, whatever the weather may be.
"""


def replace_all(text, old, new, **options):
    document = TextDocument(text, **options)
    return document.edited(
        [
            [Edit(Span(*match.span()), (new,)) for match in re.finditer(old, block.text)]
            for block in document.blocks
        ]
    )


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        (WRAPPED, [" ".join(WRAPPED.split()[1:])]),
        (
            "Packing\n\n- warm socks\n- a torch\n\nBring lunch.",
            ["warm socks", "a torch", "Bring lunch."],
        ),
        (
            "The office opens at nine on weekdays.\nThe garage opens at ten on Saturdays.\n",
            ["The office opens at nine on weekdays.", "The garage opens at ten on Saturdays."],
        ),
        ("Item     Cost\nRent     400\n", []),
        (
            "1.2. Previous versions ...... 3\n\n1.2. Previous versions\n\nNone exist.",
            ["None exist."],
        ),
        ("1. Bring socks\n2. Bring lunch\n", ["Bring socks", "Bring lunch"]),
        ("> We shall commence at noon.\n", []),
        ("Ann Lee\n4 Mill Lane\nLeeds\n\nDear Ann,\n", ["Dear Ann,"]),
        ("Type this:\n\n    apt remove additional\n", ["Type this:"]),
        ("Note:\tthe tenant shall pay.", ["Note:\tthe tenant shall pay."]),
        ("We shall commence at noon", ["We shall commence at noon"]),
    ],
)
def test_blocks(text, blocks):
    assert [block.text for block in TextDocument(text).blocks] == blocks


def test_lines_are_blocks_of_their_own():
    assert len(TextDocument(WRAPPED, lines=True).blocks) == 3


def test_a_small_edit_moves_no_line_break():
    assert replace_all(WRAPPED, "shall", "must") == WRAPPED.replace("shall", "must")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_longer_paragraph_keeps_its_width_indent_and_line_ends(ending):
    expected = """\
  1. The tenant shall keep the garden very neat
     and clean and shall put the bins out on the
     night before each collection, whatever the
     weather may be.
"""
    output = replace_all(WRAPPED.replace("\n", ending), "tidy", "very neat and clean")
    assert output == expected.replace("\n", ending)


def test_a_break_that_may_carry_meaning_stays():
    text = (
        "Take these tablets with water and do not chew or\n"
        "crush them, as they work less well if you do.\n"
        "Adults: two tablets every four to six hours\nChildren: one tablet every eight hours\n"
    )
    output = replace_all(text, "two tablets", "two of these small tablets")
    assert "six hours\nChildren: one tablet every eight hours\n" in output


def test_a_word_cut_at_a_line_end_is_protected():
    (block,) = TextDocument(WRAPPED.replace("tidy and\n     shall", "very un-\n     tidy")).blocks
    assert [span.of(block.text) for span in block.protected] == ["n- t"]


@pytest.mark.parametrize("mark", ["-", "2.", "(a)", ">"])
def test_rewrapping_starts_no_line_with_what_would_read_as_a_bullet(mark):
    output = replace_all(WRAPPED, "tidy and", f"tidy and mown {mark} then")
    assert output.splitlines()[1].split()[:2] == ["mown", mark]


@pytest.mark.parametrize("new", ["- We", "We\nall", "Wē"])
def test_a_paragraph_that_would_not_read_back_is_kept(new):
    document = TextDocument("We shall pay.\n\nYou shall go.", encode=lambda t: t.encode("cp1252"))
    written = document.write(edits_for(document, ("We", new), ("shall", "must")))
    assert (written.data, written.kept) == (b"We shall pay.\n\nYou must go.", {0})


def test_an_indent_starts_a_paragraph():
    paragraph = (
        "    The tenant shall keep the garden tidy and\n"
        "shall put the bins out on every Monday night.\n"
    )
    assert len(TextDocument(paragraph * 2).blocks) == 2


def test_an_edit_can_span_a_line_break():
    output = replace_all(WRAPPED, "and shall put", "and put")
    assert output.splitlines()[:2] == [
        "  1. The tenant shall keep the garden tidy and put",
        "     the bins out on the night before each",
    ]


@given(st.text("ab .-1)\n\r\t\f\xa0\u2028", max_size=60), st.booleans())
def test_no_edits_give_the_same_text(text, lines):
    document = TextDocument(text, lines=lines)
    assert document.edited([[] for _ in document.blocks]) == text


@given(st.data())
def test_rewrapping_loses_no_word(data):
    document = TextDocument(WRAPPED)
    source = document.blocks[0].text
    words = [Span(*match.span()) for match in re.finditer(r"\w+ ", source)]
    chosen = data.draw(st.lists(st.sampled_from(words), min_size=1, unique=True))
    new = st.sampled_from(["", "x ", "a much longer phrase "])
    edits = [Edit(span, (data.draw(new),)) for span in chosen]
    output = document.edited([edits])
    assert output.split() == ["1.", *apply_edits(source, edits).split()]
    assert max(map(len, output.splitlines())) <= max(map(len, WRAPPED.splitlines()))


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("cp1252", ""),
    ],
)
def test_encodings_are_read_and_kept(encoding, mark):
    text = "The café’s fee is £4.\r\n"
    data = (mark + text).encode(encoding)
    file = read_stream(io.BytesIO(data), "x")
    assert (file.text, file.encode(file.text)) == (text, data)


def test_utf8_with_a_stray_byte_is_not_misread():
    with pytest.raises(FileError, match="encoding is mixed"):
        read_stream(io.BytesIO("“We commence” at noon".encode() + b"\xa3"), "x")


@pytest.mark.parametrize("data", [b"A cafe\x01.", b"Ana Ferna\x01ndez " + WRAPPED.encode() * 2])
@pytest.mark.parametrize("times", [1, 2])
def test_stray_control_characters_are_text(data, times):
    file = read_stream(io.BytesIO(data * times), "x")
    assert file.encode(file.text) == data * times


@pytest.mark.parametrize("data", [b"a\x00b\x00", bytes(range(1, 128)) * 9, b"\x01\x02\x03\x04"])
def test_binary_data_is_refused(data):
    with pytest.raises(FileError, match="not a text file"):
        read_stream(io.BytesIO(data), "x")


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(FileError, match="over the limit"):
        read_stream(io.BytesIO(b"a" * 11), "x", limit=10)


def test_writing_keeps_permissions_and_links_and_leaves_nothing_behind(tmp_path):
    target, link = tmp_path / "target.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    write_path(link, b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)
    assert sorted(tmp_path.iterdir()) == [link, target]


@pytest.mark.parametrize(
    "name", ["apache-2.0-licence.txt", "rfc1952.txt", "gutenberg-dickens-and-music-latin1.txt"]
)
def test_real_documents_survive_edits_that_change_nothing(shared, name):
    path = shared(f"documents/txt/{name}")
    file = read_path(path)
    assert file.encode(replace_all(file.text, "the", "the")) == path.read_bytes()
