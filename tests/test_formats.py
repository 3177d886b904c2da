"""Choosing a format, converting, and whole files of every format."""

import io
import re
import zipfile
from random import Random

import docx
import pytest
from format_edits import edits_for, random_edits, structure, tree
from markdown_it import MarkdownIt

from ctrlsimp_cli import FileError, UsageError, simplify_file
from ctrlsimp_cli.documents.document import Written
from ctrlsimp_cli.documents.docx import new_docx
from ctrlsimp_cli.documents.formats import load_path, load_stream, open_document, output_format
from ctrlsimp_cli.documents.outline import Marker, Paragraph, Run
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.pipeline.results import NOT_ENGLISH, TOO_LONG, WOULD_DAMAGE
from ctrlsimp_cli.reports.summary import left_alone, summary

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
SOONER = ("prior to", "before")
HARD = "You must pay the rent prior to the end of the month."
FIVE = [
    HARD,
    "Tenants must utilise the rear entrance prior to noon.",
    "The repairs will commence on 3 March and will take approximately two weeks.",
    "The heating system in the east wing is more than forty years old, and the council has "
    "agreed to replace all of the pipes and radiators before the end of the year.",
    "Individuals who purchase a heater may request a refund.",
]
SAMPLES = [
    "md/18f-git-signing.md",
    "md/gsa-pki101.md",
    "md/nist-assurance-levels.md",
    "md/plain-short-sentences.md",
    "html/omb-open-data.html",
    "html/on-liberty-ch1.xhtml",
    "html/v8-blog.html",
    "html/wikipedia-hermitian-matrix.html",
    "txt/apache-2.0-licence.txt",
    "txt/rfc1952.txt",
    *(
        pytest.param(name, marks=pytest.mark.slow)
        for name in (
            "html/gutenberg-dickens-and-music.htm",
            "txt/gutenberg-dickens-and-music-latin1.txt",
        )
    ),
]


def word_file(*texts):
    return new_docx([Paragraph((Run(text),)) for text in texts])


def as_strict(data):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            pattern = rb"schemas.openxmlformats.org/(wordprocessingml|officeDocument)/2006"
            new.writestr(name, re.sub(pattern, rb"purl.oclc.org/ooxml/\1", old.read(name)))
    return output.getvalue()


def opened(text, kind, target=None):
    return open_document(load_stream(io.BytesIO(text.encode()), "x", kind), target or kind)


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "content", "wanted", "found"),
    [
        ("NOTES.MD", HARD, None, "md"),
        ("a.XHTML", HARD, None, "html"),
        ("a.mdx", HARD, None, "md"),
        ("a.Rmd", HARD, None, "md"),
        ("page", "<!-- saved from\na site -->\n<!DOCTYPE html><p>", None, "html"),
        ("README", HARD, None, "txt"),
        ("a.txt", HARD, "md", "md"),
        ("a.txt", "<html>", None, "txt"),
        ("page", "\n<!DOCTYPE html>\n<p>", None, "html"),
        ("letter", b"PK\x03\x04", None, "docx"),
        ("letter.doc", b"PK\x03\x04", "docx", "docx"),
    ],
)
def test_the_format_comes_from_the_flag_the_name_or_the_content(
    saved, name, content, wanted, found
):
    assert load_path(saved(name, content), wanted).format == found


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", b"", "there is no text in it. Give"),
        ("a.html", b"<meta charset=latin1>\x00\x01", "not a text file. Save"),
        ("a.docx", b"", "it is empty. Give"),
        ("a.DOC", b"\xd0\xcf\x11\xe0", r"old Word format .* save it as \.docx"),
        ("a.odt", b"PK\x03\x04", r"OpenDocument .* save it as \.docx"),
        ("a.docm", b"PK\x03\x04", r"macros .* save it as \.docx"),
        ("a.txt", b"{\\rtf1 Hello}", r"Rich Text .* save it as \.docx"),
        ("a", b"%PDF-1.7", "PDF cannot be edited. Give"),
        ("a.md", b"PK\x03\x04", "not Markdown. For a Word file, add --from docx"),
    ],
)
def test_bad_input_is_told_its_cause_and_cure(saved, tmp_path, name, content, message):
    with pytest.raises(FileError, match=message):
        simplify_file(saved(name, content), tmp_path / "out.txt")
    assert not (tmp_path / "out.txt").exists()


@pytest.mark.parametrize(
    ("name", "allowed"),
    [("a.txt", "txt docx"), ("a.md", "txt md docx"), ("a.htm", "txt html"), ("a.docx", "txt docx")],
)
def test_conversions(saved, tmp_path, name, allowed):
    source = load_path(saved(name, HARD))
    assert output_format(source, tmp_path / "out.new") == source.format
    for target in ("txt", "md", "html", "docx", "pdf", "odt"):
        output = tmp_path / f"out.{target.upper()}"
        if target in allowed.split():
            assert output_format(source, output) == target
        else:
            with pytest.raises(UsageError, match=rf"converted to \.{target}\. Use a name ending"):
                output_format(source, output)


def test_lines_are_only_for_plain_text(saved):
    with pytest.raises(UsageError, match="--lines is only for plain text"):
        open_document(load_path(saved("a.md", HARD)), "md", lines=True)


def test_markdown_becomes_a_styled_word_file():
    source = "## Fees\n\n1. Pay **prior to** [noon](https://example.org/a).\n\n> Go.\n\n    x = 1\n"
    document = opened(source + "\n|a|b|\n|-|-|\n|c|d|", "md", "docx")
    made = docx.Document(io.BytesIO(document.write(edits_for(document, SOONER)).data))
    assert [(p.style.name, p.text) for p in made.paragraphs if p.text] == [
        ("Heading 2", "Fees"),
        ("List Number", "Pay before noon."),
        ("Quote", "Go."),
        ("Code Block", "x = 1"),
    ]
    item = made.paragraphs[1]
    assert [run.text for run in item.runs if run.bold] == ["before"]
    assert item.hyperlinks[0].url == "https://example.org/a"
    assert made.tables[0].cell(1, 1).text == "d"


def test_what_must_stay_is_protected_after_a_conversion_too():
    document = opened(
        "(a) Ask {{ the owner }} or <b>the agent</b> now.\n\n<p>Raw words here.</p>\n\n"
        "<!-- ctrlsimp: off -->\nKeep these words.",
        "md",
        "docx",
    )
    assert [[span.of(b.text) for span in b.protected] for b in document.blocks] == [
        ["{{ the owner }}", "the agent"],
        ["Raw words here."],
        ["Keep these words."],
    ]


@pytest.mark.parametrize(
    ("source", "kind"), [(f"{HARD}\x01", "txt"), (f"- [ ] {HARD}", "md"), (f"- [x] {HARD}", "md")]
)
def test_control_characters_and_task_boxes_do_not_spoil_a_converted_sentence(source, kind):
    assert [(b.text, b.protected) for b in opened(source, kind, "docx").blocks] == [(HARD, ())]


def test_the_outline_of_plain_text():
    outline = TextDocument(
        "Ann Lee\n4 Mill Lane\n\nYour lease\n==========\n\n2.1 Rent\n\n"
        "Take these tablets with water and tell Doctor\n"
        "Lee if you feel ill or sleepy after doing so\n"
        "or if you notice any other new pre- or post-\n"
        "dose effect, such as a rash or a headache.\n"
        "Adults: two tablets every four to six hours.\n\n"
        "(h) Pay it.\n(i) Sign it.\n    (i) in ink\n    - twice\n\n> Is it due?\n\nRent     400\n"
    ).outline()
    assert [(p.kind, p.level, p.marker, p.runs[0].text) for p in outline] == [
        ("body", 0, None, "Ann Lee\n4 Mill Lane"),
        ("heading", 1, None, "Your lease"),
        ("heading", 2, None, "2.1 Rent"),
        (
            "body",
            0,
            None,
            "Take these tablets with water and tell Doctor Lee if you feel ill or sleepy after "
            "doing so or if you notice any other new pre- or post-dose effect, such as a rash or a "
            "headache.\n"
            "Adults: two tablets every four to six hours.",
        ),
        ("item", 1, Marker(8, "a", "({})"), "Pay it."),
        ("item", 1, Marker(9, "a", "({})"), "Sign it."),
        ("item", 2, Marker(1, "i", "({})"), "in ink"),
        ("item", 2, None, "twice"),
        ("quote", 0, None, "> Is it due?"),
        ("code", 0, None, "Rent     400"),
    ]


def as_html(source, text):
    if source.format == "txt":
        return "".join(f"<p>{part}" for part in re.split(r"\n\s*\n", text.replace("<", "&lt;")))
    without_settings = re.sub(r"(?s)\A---.*?\n---|\{%.*?%\}|\{:.*?\}", "", text)
    return render(without_settings) if source.format == "md" else text


@pytest.mark.parametrize("name", SAMPLES)
def test_a_real_document_comes_back_whole_and_keeps_its_structure(shared, name):
    source = load_path(shared(f"documents/{name}"))
    document = open_document(source, source.format)
    assert document.write([[] for _ in document.blocks]) == Written(source.data)
    written = document.write(random_edits(document, Random(0)))
    output = source.decode(written.data)
    assert output != source.text
    assert structure(as_html(source, output)) == structure(as_html(source, source.text))
    assert len(written.kept) <= len(document.blocks) / 50


@pytest.mark.parametrize("name", SAMPLES)
def test_nine_sentences_in_ten_reach_the_simplifier(shared, name):
    source = load_path(shared(f"documents/{name}"))
    page = tree(as_html(source, source.text))
    for node in page.xpath("//script|//style|//pre|//math|//sup|//title|//h1|//h2|//h3|//h4"):
        node.drop_tree()
    for node in page.xpath("//p|//li|//td|//th|//div|//dd|//dt|//blockquote"):
        node.text, node.tail = f"¶{node.text or ''}", f"¶{node.tail or ''}"
    parts = re.split(r"¶|(?<=[.!?])\s+(?=[A-Z])", page.text_content())
    sentences = [s for s in parts if len(s.split()) > 5 and re.search(r"[.!?]\W?\s*$", s)]

    def letters(text):
        return re.sub(r"[\W\d_]", "", text)

    seen = letters("".join(block.text for block in open_document(source, source.format).blocks))
    reached = sum(s[5:30] in seen or s[-25:] in seen for s in map(letters, sentences))
    print(f"{name}: {reached} of {len(sentences)}")
    assert reached >= 0.9 * len(sentences) > 0


def test_the_wording_is_the_same_in_every_format(simplifier, saved):
    files = {
        "a.txt": "\n\n".join(FIVE),
        "a.md": "\n\n".join(FIVE).replace(" rent ", " **rent**\n"),
        "a.html": "<p>" + "<p>".join(FIVE).replace(" the ", "\n\t<i>the</i> "),
        "a.docx": word_file(*FIVE),
        "strict.docx": as_strict(word_file(*FIVE)),
    }
    texts = set()
    for name, content in files.items():
        path = saved(name, content)
        simplify_file(path, path.with_name("out.txt"), simplifier=simplifier())
        texts.add(path.with_name("out.txt").read_text("utf-8").strip())
    (text,) = texts
    assert "before the end of the month" in text


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_awkward_sentences_in_markup(simplifier, saved, name):
    french = "Le chantier commence le 3 mars et nous demandons votre aide. Assistance possible."
    untouched = [
        "Marsh et al. [2011] sent the forms to the Dept. of Agric. & Fish. before the audit.",
        "Yields fell (Reed, 1987;Hale, 1996) over time-i.e., slowly .. See Fig. ??",
        'He said, "The gate is shut. Nobody may enter prior to Monday."',
        french,
        "We list " + "Mill Lane, " * 400 + "and more.",
    ]
    gap = "\n\n" if name == "a.md" else "\n<p>"
    path = saved(name, gap.join([HARD, *untouched, HARD]))
    result = simplify_file(path, simplifier=simplifier())
    first, *middle, last = result.text.split(gap)
    assert first == last and "before the end" in first
    assert middle[2:] == untouched[2:]
    assert "Marsh et al. [2011]" in middle[0] and "Dept. of Agric. & Fish. before" in middle[0]
    assert "(Reed, 1987;Hale, 1996) over time-i.e., slowly .. See Fig. ??" in middle[1]
    assert result.sentences[1].source == untouched[0]
    reasons = [sentence.kept_because for sentence in result.sentences if sentence.kept_because]
    assert reasons[-1] == TOO_LONG and set(reasons[:-1]) == {NOT_ENGLISH}
    assert " ".join(s.source for s in result.sentences if s.kept_because == NOT_ENGLISH) == french


def test_a_fragment_gains_no_stop_and_no_sentence_ends_in_but(simplifier, saved):
    source = (
        "- dizziness after standing quickly\n\nThe town has a pool; but the pool shuts in winter."
    )
    text = simplify_file(saved("a.md", source), simplifier=simplifier(focus="split")).text
    assert re.match(r"- [a-z][^.\n]+\n\n", text) and "but." not in text


def test_a_split_leaves_links_emphasis_and_footnotes_with_their_words(simplifier, saved):
    split = (
        FIVE[3].replace("east wing", "[east wing](e.md)").replace("the council", "**the council**")
    )
    noted = "The levy, which rose in April,[^1] is payable monthly by all the tenants of the block."
    path = saved("a.md", f"{split}\n\n{noted}")
    text = simplify_file(path, simplifier=simplifier(paraphrase=False, focus="split")).text
    assert "[east wing](e.md) is more than forty years old. **The council** has" in text
    assert "rose in April,[^1]" in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markdown_keeps_its_encoding_and_line_ends(saved, encoding):
    text = "# Fees\r\n\r\nThe café’s fee is £4\r\nprior to noon.\r\n"
    document = open_document(load_path(saved("a.md", text.encode(encoding))), "md")
    written = document.write(edits_for(document, SOONER))
    assert written.data == text.replace(*SOONER).encode(encoding)


def test_a_block_that_the_check_keeps_counts_as_unchanged(simplifier):
    class Refusing(TextDocument):
        def write(self, edits):
            return Written(super().write([(), edits[1]]).data, frozenset({0}))

    data, edits, sentences = simplifier().simplify_document(Refusing(f"{HARD}\n\n{HARD}"))
    kept, changed = sentences
    assert (kept.output, kept.kept_because, edits[0]) == (HARD, WOULD_DAMAGE, [])
    assert data.decode() == f"{HARD}\n\n{changed.output}"
    assert summary(sentences).startswith("sentences: 1 of 2 changed")
    assert WOULD_DAMAGE in next(left_alone(sentences))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ремонт начнётся третьего марта и продлится две недели.", True),
        ("Remont zacznie się trzeciego marca, prosimy więc o cierpliwość.", True),
        ("修理は三月三日に始まり二週間かかります。", True),
        ("crème brûlée, pâté, café au lait and other dishes", False),
        ("José Núñez, Zoë Brontë, René Lévesque", False),
    ],
)
def test_other_scripts_and_accents_are_noticed(text, expected):
    assert is_foreign(text) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", ["md/18f-git-signing.md", "html/v8-blog.html"])
def test_the_real_model_keeps_a_real_document_s_structure(simplifier, shared, name):
    path = shared(f"documents/{name}")
    source, result = load_path(path), simplify_file(path, simplifier=simplifier())
    assert result.text != result.source
    assert structure(as_html(source, result.text)) == structure(as_html(source, source.text))
    assert WOULD_DAMAGE not in {sentence.kept_because for sentence in result.sentences}
