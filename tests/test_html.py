import io
from random import Random

import pytest
from format_edits import AWKWARD, edits_for, protected, random_edits, rewritten, structure, tree
from hypothesis import given
from hypothesis import settings as budget
from hypothesis import strategies as st
from lxml import etree

from ctrlsimp_cli import FileError
from ctrlsimp_cli.documents.formats import load_stream, open_document
from ctrlsimp_cli.documents.html import HtmlDocument
from ctrlsimp_cli.edits import apply_edits

SOONER = ("prior to", "before")


@pytest.mark.parametrize(
    ("source", "blocks"),
    [
        (
            "<p>The clinic, which opened\n\tlast spring, treats\n\tchildren.</p>",
            ["The clinic, which opened last spring, treats children."],
        ),
        (
            "<h2>Packing</h2><UL><LI>warm socks<LI>a torch</UL>Bring lunch.",
            ["warm socks", "a torch", "Bring lunch."],
        ),
        (
            "<table><tr><th>Next step<td>Pending<td>08:00 -&gt; 17:30<td>Pay now</table>",
            ["Pay now"],
        ),
        ("<title>A b</title><script>a = '<p>b c'</script><style>a b</style><pre>a b</pre>", []),
        ("<nav><p>Go home</nav><textarea><p>a b</textarea><p hidden>a b<p>Pay now", ["Pay now"]),
        ('<div translate="no"><p>One.<div>Two.</div>Three.</div>Four.', ["Four."]),
        ("<p>Go <svg><title>a b</title><text>c</text></svg> now", ["Go c now"]),
        (
            "<p><b> Fish </b> &amp;&#32;chips com&shy;mence at AT&T </p>",
            ["Fish & chips commence at AT&T"],
        ),
        (
            '<p>It rose.<sup><a href="#n">1</a></sup> It is 5 m<sup>2</sup>.',
            ["It rose. It is 5 m2."],
        ),
        ("<p>One.<!-- ctrlsimp: off --><p>Two.<!-- ctrlsimp: on --><p>Three.", ["One.", "Three."]),
        ("<p>One.<?php if ($a->b) echo 'a b'; ?><![if x]><p title='a > b c'>Two", ["One.", "Two"]),
        ("<p>One.<p>Two.<a title='never closed", ["One.", "Two."]),
        ("<p>One.<script>never closed", ["One."]),
        ("<p>One.<script/><p>Two &", ["One.", "Two &"]),
    ],
)
def test_blocks(source, blocks):
    assert [block.text for block in HtmlDocument(source).blocks] == blocks


@pytest.mark.parametrize(
    ("source", "spans"),
    [
        ('Press <span translate="no">Terminate</span> to end it.', ["Terminate"]),
        (
            'Buy <a href="t"><em>annual</em> <em>tickets</em></a> or <code>a b</code>.',
            ["annual tickets", "a b"],
        ),
        ("If <math><mi>x</mi></math> is {{ a < b }}, say <q>no</q>.", ["x", "{{ a < b }}", "no"]),
        ('Press <img alt="Go"> for <i lang="fr">la suite</i>.', ["s ", "la suite"]),
        ('See <span id="t">the term</span>. <span id="s">Pay it now.</span>', ["the term"]),
        ('<html lang="fr"><p>Pay it.<p lang="fr">Il commence.', ["Il commence."]),
        ("Pay <b>it<!-- c --> now", ["", ""]),
    ],
)
def test_protected_spans(source, spans):
    assert protected(HtmlDocument(source)) == spans


@pytest.mark.parametrize(
    ("source", "changes", "expected"),
    [
        (
            "<P CLASS=a>You may purchase <a href=t><em>annual</em> <em>tickets</em></a> online.",
            [("purchase", "buy")],
            "<P CLASS=a>You may buy <a href=t><em>annual</em> <em>tickets</em></a> online.",
        ),
        (
            "<p>\r\n <b>Note: </b>prior to&nbsp;noon\r\n</p>",
            [SOONER],
            "<p>\r\n <b>Note: </b>before&nbsp;noon\r\n</p>",
        ),
        ("<p>Pay prior\n\tto noon today", [SOONER], "<p>Pay before\n\tnoon today"),
        ("<p>Pay <em>all </em>of it", [("all", "")], "<p>Pay  of it"),
        ("<p>Pay <i>pri</i><i>or</i> to<br>noon", [SOONER], "<p>Pay <i>before</i><br>noon"),
        (
            "<p><b>It is old,</b> and it leaks",
            [(", and i", ". I")],
            "<p><b>It is old.</b> It leaks",
        ),
        (
            "<p>The <b class=x>fee &amp; levy</b>, which rose, is due.",
            [(", which rose,", ""), (".", ". ", ["The fee & levy"], " ", ["rose"], ".")],
            "<p>The <b class=x>fee &amp; levy</b> is due. The <b class=x>fee &amp; levy</b> rose.",
        ),
        (
            "<p>Pay it",
            [("it", "<b> &lt; {{ é }}")],
            "<p>Pay &lt;b&gt; &amp;lt; &#123;&#123; &#233; }}",
        ),
    ],
)
def test_edits(source, changes, expected):
    assert rewritten(HtmlDocument(source), *changes) == expected


@pytest.mark.parametrize(
    ("source", "change"),
    [
        (
            '<span id="s">Pay it.</span> Then stop.',
            ("stop", ["Pay"]),
        ),  # the id would be there twice
        ("Pay <b>all of it", ("all", ["Pay"])),  # it would become bold
        ("Pay 1 < sum", (" sum", ["sum"])),  # it would become a tag
        ("Pay<!-- c --> it", ("Pay it", "Do")),
    ],
)
def test_a_paragraph_that_would_be_damaged_is_kept_alone(source, change):
    around = f"<p>Go prior to one.<p>{source}<p>Go prior to two."
    document = HtmlDocument(around)
    written = document.write(edits_for(document, SOONER, change))
    assert (written.data.decode(), written.kept) == (around.replace(*SOONER), {1})


@pytest.mark.parametrize(
    ("head", "encoding", "word"),
    [
        ('<meta charset="iso-8859-2">', "iso-8859-2", "Łódź"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">', "sjis", "表"),
        ('<?xml version="1.0" encoding="ISO-8859-15"?>', "iso-8859-15", "€4"),
        ("<meta charset=latin1>", "cp1252", "café’s"),
        ("<meta charset=latin1>", "utf-8", "café’s"),
        ("<meta charset=utf-8>", "cp1252", "café’s"),
        ("<meta charset=utf-16>", "utf-8", "café’s"),
        ("\ufeff<meta charset=latin1>", "utf-16-le", "café’s"),
        ("<meta charset=nonesuch>", "utf-8", "café’s"),
    ],
)
def test_the_charset_is_read_and_kept(head, encoding, word):
    page = f"{head}<p>Pay {word} prior to noon."
    document = open_document(load_stream(io.BytesIO(page.encode(encoding)), "x", "html"), "html")
    assert document.blocks[0].text == f"Pay {word} prior to noon."
    written = document.write(edits_for(document, SOONER))
    assert written.data == page.replace(*SOONER).encode(encoding)


def test_an_xml_entity_is_neither_expanded_nor_edited():
    source = '<!DOCTYPE html [<!ENTITY a "<b>Go</b> prior to one">]><p>Pay &a; prior to noon.</p>'
    document = HtmlDocument(source)
    assert protected(document) == ["&a;"]
    assert rewritten(document, SOONER) == source.replace("prior to noon", "before noon")


def test_plain_text_has_all_that_a_reader_sees():
    document = HtmlDocument(
        "<title>No</title><h1>Fees</h1><p>Pay 10<sup>3</sup> prior to the 1<sup>st</sup>."
        "<sup>2</sup><br>\n Thanks<ol type=a start=2><li>One<li><p>Two</ol><pre>a  &lt; b\n c</pre>"
        "<table><tr><th>a<th>b<th>c<tr><td colspan=2>d<td><p>e<p>f</table><script>No</script>"
    )
    assert document.plain_text(edits_for(document, SOONER)) == (
        "Fees\n\nPay 10^3 before the 1st.[2]\nThanks\n\nb. One\nc. Two\n\n    a  < b\n     c\n\n"
        "a\tb\tc\nd\t\te f\n"
    )


def test_deep_nesting_is_refused_but_tags_left_open_do_not_count():
    with pytest.raises(FileError, match=r"x\.html: it nests deeper than the limit of 250"):
        HtmlDocument("<div>" * 1000, "x.html")
    assert len(HtmlDocument("<ul>" + "<li><p><font>a b" * 1000).blocks) == 1000


WORDS = ["rent is due", "pay it now,", "<em>in good time</em>", "<b>the <i>full</i> sum </b>"]
WORDS += ['<a href="f">the form</a>', "<code>a b</code>", "&amp;", '<img src="a"/>', "<br/>"]
WORDS += ["<!-- a b -->", "then\n\twe go"]
lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
FRAMES = ["<p>{}</p>", "<ul><li>\n{}\n</li></ul>", "<table><tr><td>{}</td></tr></table>"]
FRAMES += ["<h2>{}</h2>", "<div>{0}<p>{0}</p></div>", "<pre>{}</pre>"]
paragraphs = st.builds(str.format, st.sampled_from(FRAMES), lines)


@budget(max_examples=200)
@given(st.lists(paragraphs, min_size=1, max_size=5).map("\n".join), st.integers())
def test_random_edits_keep_the_structure_and_say_what_was_asked(source, seed):
    document = HtmlDocument(source)
    edits = random_edits(document, Random(seed), ["plain", *AWKWARD])
    written = document.write(edits)
    output = written.data.decode()
    assert not written.kept
    assert structure(output) == structure(source)
    emphasis = etree.fromstring(f"<x>{output}</x>").iter("b", "em", "i")  # it is still XML
    assert all("".join(element.itertext()).strip() for element in emphasis)
    seen = " ".join(tree(output.replace("<br/>", " ")).text_content().split())
    for block, own in zip(document.blocks, edits, strict=True):
        assert apply_edits(block.text, own) in seen


def test_text_struck_out_by_a_style_stays_and_is_marked_in_plain_text():
    document = HtmlDocument('<p>Pay <span style="text-decoration: line-through">ten</span> five.')
    assert protected(document) == ["ten"]
    assert document.plain_text([[]]) == "Pay [struck out: ten] five.\n"
