import re
from random import Random

import pytest
from format_edits import AWKWARD, edits_for, protected, random_edits, rewritten, structure, tree
from hypothesis import given
from hypothesis import settings as budget
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ctrlsimp_cli import FileError
from ctrlsimp_cli.documents.markdown import MarkdownDocument
from ctrlsimp_cli.edits import apply_edits

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
SOONER = ("prior to", "before")


@pytest.mark.parametrize(
    ("source", "blocks"),
    [
        ("## **Obtaining a pass**\n\nTitle\n---\n\nAsk *us*.", ["Ask us."]),
        (
            "# Packing\n- warm socks\n- [x] a torch\n\nBring lunch.",
            ["warm socks", "a torch", "Bring lunch."],
        ),
        ("> [!NOTE]\n> Pay\n>   now.\n\n[^a]: By card.", ["Pay now.", "By card."]),
        ("|Next step|b|\n|-|-|\n|Pending|Pay a \\| b|\n|N/A|08:00 -> 17:30|", ["Pay a | b"]),
        ("---\nslug: commence-here\n---\n    code\n\n```\ncode\n```\n$$\nx y\n$$", []),
        ("+++\ntitle = 'We commence'\n\nx = 'We end'\n+++\n\nPay now.", ["Pay now."]),
        ("<div>\nraw text\n</div>\n\n[home]: /a 'a title'\n\n[only a link](/a)", []),
        ('<div translate="no"><div>\n\nOne.\n\n</div>\n\nTwo.\n\n</div>\n\nThree.', ["Three."]),
        ("{% highlight sh %}\nmake it\n\nmake all\n{% endhighlight %}", []),
        (":::note Commence here\nPay now.\n:::", ["Pay now."]),
        (
            "1. Go on\n   :::tip\n   Pay now.\n   :::\n   Then go.",
            ["Go on", "Pay now.", "Then go."],
        ),
        ("- ```\n  :::x\n  ```\n\nPay now.", ["Pay now."]),
        ('!!! note "Commence here"\n\n    Pay now.\n\n        a b\n\nGo.', ["Pay now.", "Go."]),
        ('??? tip "A b"\n    Pay now.\n\n=== "C d"\n\n    Go on.', ["Pay now.", "Go on."]),
        ("import { a } from 'b'\n\nexport const a = 'b c'\n\n*[UK]: United Kingdom", []),
        (
            "import duties rose\n\nexport default rates fell",
            ["import duties rose", "export default rates fell"],
        ),
        ("Pay now. {/* or *not* */}\n\n\\begin{align*}\na b\n\\end{align*}", ["Pay now."]),
        ("Fish &amp; chips cost \\*&#163;4.", ["Fish & chips cost *£4."]),
        ("It rose.[^1] See ![a map](m.png) here.\n{: .note}", ["It rose. See here."]),
        ("(a) Pay now.", ["Pay now."]),
        (
            "One.\n<!-- ctrlsimp: off -->\nTwo.\n\n- Three.\n<!-- ctrlsimp: on -->\nFour.",
            ["One.", "Four."],
        ),
        ("```\n<!-- ctrlsimp: off -->\n```\nOne.", ["One."]),
    ],
)
def test_blocks(source, blocks):
    assert [block.text for block in MarkdownDocument(source).blocks] == blocks


@pytest.mark.parametrize(
    ("source", "spans"),
    [
        ("Read [the *fee* table](f.md) or `a  b` now.", ["the fee table", "a b"]),
        (
            "See <https://x.org/a>, www.x.org/b_c or a.b@x.org.",
            ["https://x.org/a", "www.x.org/b_c", "a.b@x.org"],
        ),
        ("Pay $5 or $10 if $a + b$ or \\(x^2\\) holds.", ["a + b", "\\(x^2\\)"]),
        ('Ask [{{ site.owner }}]({% link "a b" %}) to go.', ["{{ site.owner }}"]),
        ('Go {% include a.html b="`c` d" %}.', ['{% include a.html b="`c` d" %}']),
        ('Press <span translate="no">Stop it</span> in ~~ten~~ five days.', ["Stop it", "ten"]),
        ("It rose in April,[^1] and fell.", ["l,"]),
        ("See [[A page]], [@lee, p. 3] or {a.b} now.", ["[[A page]]", "[@lee, p. 3]", "{a.b}"]),
        ("One  \ntwo <!-- ctrlsimp: off -->three<!-- ctrlsimp: on --> four", [" ", "three"]),
    ],
)
def test_protected_spans(source, spans):
    assert protected(MarkdownDocument(source)) == spans


@pytest.mark.parametrize(
    "source",
    [
        "## **Pay prior  to noon**\nConsult [the fee table](fees.md) prior to remitting payment.",
        "* See <https://example.org/a> and __note__ this prior to noon.",
        "---\nslug: commence-here\n---\nAsk [{{ site.owner }}](/help) prior to {% include a %}.",
        "> 1.\tOne  \r\n>\ttwo &amp; \\* prior to ***noon***\r\n",
        "a | b\n-|-\nPay \\| pay | Pay \\| prior to noon\nprior to noon | `x`",
        "Pay.[^1]\r\r[^1]: Do so\r    **prior to** noon.",
        "- [ ] Pay\t`a  b` prior to noon",
        "- One\r\n\r\n    !!! note\r\n\r\n        Pay prior to\r\n        noon.\r\n",
    ],
)
def test_only_the_characters_of_an_edit_change(source):
    assert rewritten(MarkdownDocument(source), SOONER) == source.replace(*SOONER)


@pytest.mark.parametrize(
    ("source", "changes", "expected"),
    [
        ("You are **required** to pay.", [("are required to", "must")], "You **must** pay."),
        ("Do **commence** *work*.", [("commence work", "start jobs")], "Do **start** *jobs*."),
        ("Pay **in order to** stay.", [("in order ", "")], "Pay **to** stay."),
        ("Pay **all sums** now.", [(" sums", ""), ("now", "soon")], "Pay **all** soon."),
        ("Pay *very much* now.", [("much ", "")], "Pay *very* now."),
        ("Pay *all* of it.", [("all of ", "")], "Pay it."),
        (
            "It is old, and **the roof** leaks.",
            [(", and t", ". ", "T")],
            "It is old. **The roof** leaks.",
        ),
        ("*It is old, and it leaks.*", [(", and i", ". I")], "*It is old. It leaks.*"),
        (
            "The _levy_, which is **not** new, is due.",
            [(", which is not new,", ""), (".", ". ", ["The levy"], " ", ["is not new"], ".")],
            "The _levy_ is due. The _levy_ is **not** new.",
        ),
        (
            "To get [a pass](p.md), pay.",
            [("To get a pass, p", "P"), (".", ". This is t", ["o get a pass"], ".")],
            "Pay. This is to get [a pass](p.md).",
        ),
        ("> Pay prior\n> to noon today.", [SOONER], "> Pay before\n> noon today."),
        ("Pay it.", [("it", "*a* [b](c) <d> `e`")], r"Pay \*a\* \[b\](c) \<d> \`e\`."),
        ("Pay\nit now", [("Pay", "# a"), ("it", "1. b")], "\\# a\n1\\. b now"),
        ("It&rsquo;s due.", [("due", "Ann’s")], "It&rsquo;s Ann&#8217;s."),
    ],
)
def test_edits(source, changes, expected):
    assert rewritten(MarkdownDocument(source), *changes) == expected


@pytest.mark.parametrize(
    ("source", "change"),
    [
        ("Pay - now.", ("Pay ", "")),  # it would be a list
        ("Pay ~~~ now.", ("Pay ", "")),  # it would be a fence, and swallow what follows
        ("Pay *5 now * 2.", (" * 2", ["* 2"])),  # two stars would become emphasis
        ("Read [the form](f) now.", ("form", "page")),
        ("Read [the form](f) now.", ("now", ["the form"])),
        ("Pay now{% if late %} or else{% endif %}.", ("else", ["now"])),
        ("Pay _it_ now.", (" now", ["now"])),  # "_it_now" is no emphasis
    ],
)
def test_a_paragraph_that_would_be_damaged_is_kept_alone(source, change):
    around = f"Go prior to one.\n\n{source}\n\nGo prior to two."
    document = MarkdownDocument(around)
    written = document.write(edits_for(document, SOONER, change))
    assert (written.data.decode(), written.kept) == (around.replace(*SOONER), {1})


def test_plain_text_has_all_that_a_reader_sees():
    document = MarkdownDocument(
        "---\na: b\n---\n# Fees\nPay **[us](u)** ~~ten~~ prior to\nnoon.[^1]\\\n![A map](m)\n\n"
        "3. One\n   - [x] Two\n\n```\nx  = 1\n```\n|a|b|\n|-|-|\n||d|\n\n<p>Raw</p>\n\n[^1]: Cash."
    )
    assert document.plain_text(edits_for(document, SOONER)) == (
        "Fees\n\nPay us [struck out: ten] before noon.[1]\n[A map]\n\n3. One\n  - [x] Two\n\n"
        "    x  = 1\n\na\tb\n\td\n\nRaw\n\n[1] Cash.\n"
    )


@pytest.mark.parametrize("source", ["> " * 5000 + "a", "*a " * 500 + "b" + " c*" * 500])
def test_deep_nesting_is_refused(source):
    with pytest.raises(FileError, match=r"x\.md: it nests deeper than the limit of 100"):
        MarkdownDocument(source, "x.md")


WORDS = ["rent is due", "pay it now,", "*in good time*", "**the _full_ sum**", "`a b`", "&amp;"]
WORDS += ["[the form](/f)", "![a b](c)", "<kbd>a b</kbd>", "\\*", "5 * 3", "then\nwe go"]
lines = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
paragraphs = st.one_of(
    lines,
    lines.map(lambda line: "- " + line.replace("\n", "\n  ")),
    lines.map(lambda line: "> 1. " + line.replace("\n", "\n>    ")),
    lines.map(lambda line: "|a|b|\n|-|-|\n|x y|" + line.replace("\n", " ")),
    st.sampled_from(["# a b", "```\na b\n```", "***"]),
)


@budget(max_examples=200)
@given(st.lists(paragraphs, min_size=1, max_size=5).map("\n\n".join), st.integers())
def test_random_edits_keep_the_structure_and_say_what_was_asked(source, seed):
    document = MarkdownDocument(source)
    edits = random_edits(document, Random(seed), ["plain", *AWKWARD])
    written = document.write(edits)
    output = render(written.data.decode())
    assert structure(output) == structure(render(source))
    seen = " ".join(tree(output).text_content().split())
    for index, block in enumerate(document.blocks):
        assert index in written.kept or apply_edits(block.text, edits[index]) in seen
    assert len(written.kept) <= 1


@pytest.fixture
def examples(shared):
    texts = (shared(f"documents/md/spec-{n}.txt").read_text("utf-8") for n in ("commonmark", "gfm"))
    found = re.findall(r"(?ms)^`{32} example[^\n]*\n(.*?)^\.\n", "".join(texts).replace("→", "\t"))
    assert len(found) == 1328
    return found


@pytest.mark.slow
def test_the_real_model_keeps_the_structure_of_the_examples(examples, simplifier):
    for source in dict.fromkeys(examples):
        data, _, _ = simplifier().simplify_document(MarkdownDocument(source))
        assert structure(render(data.decode())) == structure(render(source)), source


def test_the_examples_of_both_specifications(examples):
    changed = 0
    for source in examples:
        document = MarkdownDocument(source)
        assert document.write([[] for _ in document.blocks]).data.decode() == source
        output = document.write(random_edits(document, Random(1), AWKWARD)).data.decode()
        if output != source:
            assert structure(render(output)) == structure(render(source)), source
            changed += 1
    assert changed > 200
