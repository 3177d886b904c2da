"""Reading and editing Word files, with edits made by hand."""

import random
import re

import pytest
from docx_builder import (
    BOLD,
    BREAK,
    EQUATION,
    FOOTNOTE,
    ITALIC,
    MAIN,
    PICTURE,
    RED,
    TAB,
    bookmark,
    build,
    check_round_trip,
    comment,
    control,
    field,
    field_mark,
    field_start,
    link,
    note,
    p,
    pack,
    random_edits,
    replacing,
    revision,
    rewritten,
    run,
    shown,
    style,
    table,
    text_box,
    unpack,
)

from ctrlsimp_cli.documents.docx import DocxDocument
from ctrlsimp_cli.documents.docx import document as document_module
from ctrlsimp_cli.edits import Edit, Span, apply_edits

HARD = "Pay the fee prior to noon."
EASIER = ("prior to", "before")
COURIER = '<w:rFonts w:ascii="Courier New"/>'
RAISED = '<w:vertAlign w:val="superscript"/>'
FORMAT_CHANGE = BOLD + '<w:rPrChange w:id="70" w:author="Ines"><w:rPr/></w:rPrChange>'
STYLES = "".join(
    [
        style("Titre1", "heading 1"),
        style("Part", "Part", '<w:basedOn w:val="Titre1"/>'),
        style(
            "Clause",
            "Clause",
            '<w:basedOn w:val="Titre1"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>',
        ),
        style("TM1", "toc 1"),
        style("Listing", "Source Code"),
        style("Key", "Verbatim Char"),
        style("Secret", "Secret", "<w:rPr><w:vanish/></w:rPr>"),
        style("Rules", "Code of Conduct"),
        style("Loop", "Loop", '<w:basedOn w:val="Loop"/>'),
    ]
)


def seen(*body, **related):
    """The blocks, with each protected span in ‹›."""
    blocks = DocxDocument(build(*body, styles=STYLES, **related), "test.docx").blocks
    return [apply_edits(b.text, [Edit(s, ("‹", s, "›")) for s in b.protected]) for b in blocks]


@pytest.mark.parametrize(
    "body",
    [
        p("Pay the fee pri", '<w:proofErr w:type="spellStart"/>', "or to noon."),
        p("Pay the fee pri", bookmark(0, name="_GoBack"), "or to noon."),
        p(HARD, style="Clause"),
        p(HARD, style="Rules"),
        p(HARD, style="Loop"),
        p(run(HARD, COURIER)),
        p(run(HARD, BOLD)),
        p(run(HARD, '<w:vanish w:val="0"/>')),
        p("(a)", TAB, HARD),
        p("4.2 " + HARD),
        table([table([p(HARD)]) + p()]),
        control(p(HARD)),
        p(control(run(HARD), "<w:text/>")),
        p(text_box(p(HARD))),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_prose_is_reached(body, strict):
    assert seen(body, strict=strict) == [HARD]
    output = rewritten(build(body, styles=STYLES, strict=strict), EASIER)
    assert "Pay the fee before noon." in DocxDocument(output, "").plain_text([[]])


@pytest.mark.parametrize(
    "body",
    [
        *(p(HARD, style=name) for name in ("Titre1", "Part", "TM1", "Listing", "Secret")),
        p(HARD, properties='<w:outlineLvl w:val="1"/>'),
        p(run("Prior to your visit", BOLD)),
        p(run("make commence --all", COURIER)),
        p(field_start("TOC"), HARD) + p(HARD) + p(field_mark("end")),
        control(p(HARD), "<w:docPartObj/>"),
        control(p(HARD), "<w:showingPlcHdr/>"),
        control(p(HARD), '<w:lock w:val="sdtContentLocked"/>'),
        p(control(run(HARD), "<w:dataBinding/>")),
        p(text_box(p(HARD), fallback=p("Other words here."))),
        table([p("Pending"), p("N/A"), p("08:00 -> 17:30")]),
    ],
)
def test_what_is_not_prose_is_left_alone(body):
    assert seen(body, p("The next one.")) == ["The next one."]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        (link("the form"), "‹the form›"),
        (field("part 4"), "‹part 4›"),
        (f'<w:fldSimple w:instr="DATE">{run("1 May")}</w:fldSimple>', "‹1 May›"),
        (field_start("IF") + field_start("A") + run("a") + field_mark("end") * 2, "‹a›"),
        (
            field_mark("begin")
            + field("x")
            + field_mark("separate")
            + run("b")
            + field_mark("end"),
            "‹b›",
        ),
        (control(run("30 June"), "<w:date/>"), "‹30 June›"),
        (revision("del", "ten", 1) + revision("ins", "five", 2), "‹five›"),
        (revision("moveFrom", "ten", 1) + run("it"), "‹›it"),
        (run("secret", "<w:vanish/>") + run("it"), "‹›it"),
        (run("quit", '<w:rStyle w:val="Key"/>'), "‹quit›"),
        (run("quit", COURIER), "‹quit›"),
        (run("old", '<w:strike/><w:dstrike w:val="false"/>'), "‹old›"),
        (run("this", FORMAT_CHANGE), "‹this›"),
        (run("one claim,") + FOOTNOTE, "one ‹claim,›"),
        (run("one claim") + run("3", RAISED), "one ‹claim3›"),
        (run("the icon ") + PICTURE, "the ‹icon ›"),
        (comment("all of April"), "‹a›ll of ‹April›"),
        (run("re") + "<w:r><w:noBreakHyphen/></w:r>" + run("entry"), "re‹-›entry"),
        (run("this") + BREAK + run("one"), "this‹ ›one"),
    ],
)
def test_protected_spans(middle, expected):
    assert seen(p("Look at ", middle, " today.")) == [f"Look at {expected} today."]


def test_lines_and_columns_are_blocks_of_their_own():
    body = p("Adults: two tablets", BREAK, "Children: one", TAB, "2.5 mg is enough.")
    assert seen(body) == ["Adults: two tablets", "Children: one", "2.5 mg is enough."]
    output = rewritten(build(body), ("two tablets", "two pills"), ("is enough", "will do"))
    assert shown(output) == ["Adults: two pills<br>Children: one<tab>2.5 mg will do."]


def test_edge_spaces_count_only_where_word_shows_them():
    body = p("<w:r><w:t> Pay the f </w:t></w:r>", "ee now.")
    assert seen(body) == ["Pay the fee now."]
    clean, _ = check_round_trip(build(body), [[Edit(Span(4, 7), ("a",))]])
    assert DocxDocument(clean, "").blocks[0].text == "Pay a fee now."


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_notes_are_edited_in_their_own_part(kind):
    data = build(p("Plain words."), **{f"{kind}s": note(kind, " " + HARD)})
    output = rewritten(data, EASIER)
    assert shown(output, f"word/{kind}s.xml") == [f"<{kind}Ref> Pay the fee before noon."]
    assert unpack(output)[MAIN] == unpack(data)[MAIN]


@pytest.mark.parametrize(
    ("parts", "changes", "expected"),
    [
        pytest.param(
            ["Tenants must uti", "lise the rear en", "trance prior to noon."],
            [("utilise", "use"), EASIER],
            "Tenants must [-utilise-][+use+] the rear entrance [-prior to-][+before+] noon.",
            id="a word in two runs",
        ),
        pytest.param(
            ["Visitors are ", run("not", BOLD), " permitted to commence work."],
            [("are not permitted to commence", "are not allowed to start")],
            "Visitors are {b:not} [-permitted-][+allowed+] to [-commence-][+start+] work.",
            id="bold inside a wider edit",
        ),
        pytest.param(
            [
                "Please endeavour to read ",
                run("Harbour Rules", ITALIC),
                " before ",
                run("9 May", RED),
            ],
            [("endeavour", "try"), ("before", "by")],
            "Please [-endeavour-][+try+] to read {i:Harbour Rules} [-before-][+by+] {color:9 May}",
            id="formats stay on their words",
        ),
        pytest.param(
            ["Pay ", run("prior to", BOLD), " noon."],
            [EASIER],
            "Pay [-{b:prior to}-][+{b:before}+] noon.",
            id="new words look like the old",
        ),
        pytest.param(
            ["The levy, which rose in ", run("April", BOLD), ", is due ", run("now", RED), "."],
            [(", which rose in April,",), (".", ". ", "It ", ["rose in April"], ".")],
            "The levy[-, which rose in {b:April},-] is due {color:now}.[+ It rose in {b:April}.+]",
            id="a clause moves with its bold",
        ),
        pytest.param(
            ["We shut at six; ", run("the gate", ITALIC), " is then locked."],
            [("; t", ". ", "T")],
            "We shut at six[-; {i:the}-][+. {i:The}+]{i: gate} is then locked.",
            id="a capital changes the whole word",
        ),
        pytest.param(
            ["Complete ", link("the renewal form"), " prior to expiry."],
            [("Complete", "Fill in"), EASIER],
            "[-Complete-][+Fill in+] <hyperlink the renewal form> [-prior to-][+before+] expiry.",
            id="around a link",
        ),
        pytest.param(
            [
                "Refunds take ",
                revision("del", "ten", 1),
                revision("ins", "five", 2),
                " days or so.",
            ],
            [(" or so",)],
            "Refunds take [-ten-][+five+] days[- or so-].",
            id="earlier revisions stay pending",
        ),
        pytest.param(
            ["It ends on ", control(run("30 June"), "<w:date/>"), ", after which funds revert."],
            [(", after which", ". ", "After that,")],
            "It ends on <sdt <sdtContent 30 June>>[-, after which-][+. After that,+] funds revert.",
            id="a split beside a date control",
        ),
        pytest.param(
            ["<w:r><w:t>Pay prior to</w:t><w:lastRenderedPageBreak/><w:t>day.</w:t></w:r>"],
            [("prior today", "now")],
            "Pay [-prior to-]<lastRenderedPageBreak>[-day-][+now+].",
            id="one run holds several things",
        ),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_tracked_changes_are_whole_words_and_no_more(parts, changes, expected, strict):
    data = build(p(*parts), strict=strict)
    [block] = DocxDocument(data, "").blocks
    _, tracked = check_round_trip(data, [[replacing(block, *change) for change in changes]])
    assert shown(tracked) == [expected]


@pytest.mark.parametrize(
    ("parts", "offset", "expected"),
    [
        (["Go on", FOOTNOTE, " now"], 5, "Go on<footnoteReference>! now"),
        (["Go on", FOOTNOTE], 5, "Go on<footnoteReference>!"),
        ([link("Go"), " on"], 0, "!<hyperlink Go> on"),
        (["Go ", field("on")], 3, "Go !<fldChar><instrText><fldChar>on<fldChar>"),
        (["Go ", field("on")], 5, "Go <fldChar><instrText><fldChar>on<fldChar>!"),
        (["Go ", bookmark(1, "on")], 3, "Go !<bookmarkStart>on<bookmarkEnd>"),
        ([run("quit --now", COURIER), " it"], 0, "!{rFonts:quit --now} it"),
    ],
)
def test_an_insertion_stays_out_of_its_neighbours(parts, offset, expected):
    clean, _ = check_round_trip(build(p(*parts)), [[Edit(Span(offset, offset), ("!",))]])
    assert shown(clean) == [expected]


@pytest.mark.parametrize(
    "change",
    [("the form", "it"), ("Send", ["the form"]), ("Send", "a\x00b"), ("April,",), ("l, is", "l")],
)
def test_an_edit_that_would_damage_a_block_keeps_only_that_block(change):
    body = p("Send ", link("the form"), " in ", comment("April"), ",", FOOTNOTE, " is all.")
    document = DocxDocument(build(body, p(HARD)), "")
    first, second = document.blocks
    written = document.write([[replacing(first, *change)], [replacing(second, *EASIER)]])
    assert written.kept == {0}
    assert shown(written.data) == [*shown(build(body)), "Pay the fee before noon."]


def test_nothing_is_added_inside_a_field_that_ends_in_a_space():
    data = build(p("Go to ", field("part 4 ")))
    written = DocxDocument(data, "").write([[Edit(Span(12, 12), (".",))]])
    assert (written.data, written.kept) == (data, {0})


def test_a_paragraph_that_reads_back_wrong_is_kept(monkeypatch):
    def careless(paragraph, splices, ids, patch=document_module.patch):
        patch(paragraph, splices, ids)
        for mark in list(paragraph.element.iter("{*}footnoteReference")):
            mark.getparent().remove(mark)

    monkeypatch.setattr(document_module, "patch", careless)
    document = DocxDocument(build(p(HARD, FOOTNOTE), p(HARD)), "")
    written = document.write([[replacing(block, *EASIER)] for block in document.blocks])
    assert written.kept == {0}
    assert shown(written.data) == [HARD + "<footnoteReference>", "Pay the fee before noon."]


def test_tracking_its_own_output_uses_no_id_twice():
    marks = [bookmark(number) for number in range(6)]
    notes = note("footnote", revision("ins", "See below.", 7))
    once = rewritten(build(p(*marks, HARD), footnotes=notes), EASIER, track=True)
    twice = rewritten(once, ("fee", "bill"), track=True)
    ids = re.findall(
        rb'<w:(?:ins|del|bookmarkStart) w:id="(\d+)"', b"".join(unpack(twice).values())
    )
    assert len(set(ids)) == len(ids) == 6 + 1 + 4
    assert shown(twice)[0].endswith("the [-fee-][+bill+] [-prior to-][+before+] noon.")


def test_untouched_paragraphs_and_members_keep_their_bytes():
    plain = (
        "<w:p w:rsidR='00A1'><w:pPr></w:pPr><w:r><w:t>It&apos;s fine.</w:t></w:r></w:p>\r\n" * 10
    )
    data = build(plain, p(HARD), plain, styles=STYLES)
    before, after = unpack(data), unpack(rewritten(data, EASIER))
    head, _, tail = before.pop(MAIN).partition(p(HARD).encode())
    edited = after.pop(MAIN)
    assert edited.startswith(head) and edited.endswith(tail) and b"before" in edited
    assert after == before


@pytest.mark.parametrize("track", [False, True])
def test_both_copies_of_a_text_box_are_edited_alike(track):
    host = "<w:r><w:t>Leave prior to dusk</w:t>" + text_box(p(HARD)).removeprefix("<w:r>")
    outer, first, second = shown(rewritten(build(p(host)), EASIER, track=track))
    assert first == second and "before" in first and "before" in outer.partition("dusk")[0]


def test_a_part_in_utf16_or_with_an_xml_comment_is_still_edited():
    parts = unpack(build(p("Plain words."), "<!-- <w:p> -->", p(HARD)))
    for content in parts[MAIN], parts[MAIN].decode().encode("utf-16"):
        output = rewritten(pack(parts | {MAIN: content}), EASIER)
        assert shown(output) == ["Plain words.", "Pay the fee before noon."]


def test_plain_text_spells_out_what_formatting_said():
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
        for n, (start, form, label) in enumerate(
            [(4, "upperRoman", "%1."), (1, "lowerLetter", "%1(%2)")]
        )
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    item = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'.format
    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    data = build(
        p("Fees", style="Titre1"),
        p(HARD, FOOTNOTE, run(" Unseen.", "<w:vanish/>")),
        *(p("Item", properties=item(level)) for level in (0, 1, 1, 0, 1)),
        p("5 ", micro, "g, 10", run("6", RAISED), " ", run("no", "<w:strike/>"), " ", EQUATION),
        table([p("a"), p(), p("c")], [p("d") + p("e"), p("f"), p("g")]),
        styles=STYLES,
        numbering=numbering,
        footnotes=note("footnote", " Or later."),
    )
    document = DocxDocument(data, "")
    edits = [[replacing(b, *EASIER)] if b.text == HARD else [] for b in document.blocks]
    assert document.plain_text(edits) == (
        "Fees\n\nPay the fee before noon.[1]\n\n"
        "IV. Item\n  IV(a) Item\n  IV(b) Item\nV. Item\n  V(a) Item\n\n"
        "5 μg, 10^6 [struck out: no] x=2\n\na\t\tc\nd e\tf\tg\n\n[1] Or later.\n"
    )


def random_paragraph(chance, ids, depth=0):
    def words():
        return " ".join(chance.choices(["rent", "is", "due,", "the", "tenant’s", ""], k=5))

    makers = [
        *[lambda: run(words(), chance.choice(["", "", BOLD, ITALIC + RED]))] * 14,
        lambda: link(words()),
        lambda: field(words()),
        lambda: control(run(words()), "<w:date/>"),
        lambda: revision(chance.choice(["ins", "del"]), words(), next(ids)),
        lambda: bookmark(next(ids), run(words()), name=chance.choice([None, "_GoBack"])),
        lambda: comment(run(words())),
        lambda: run(words(), chance.choice(["<w:vanish/>", RAISED, FORMAT_CHANGE])),
        lambda: chance.choice([FOOTNOTE, PICTURE, EQUATION, TAB, BREAK, "<w:proofErr/>"]),
        lambda: (
            f"<w:r><w:t>one two</w:t>{chance.choice([FOOTNOTE, BREAK])[5:-6]}<w:t>go</w:t></w:r>"
        ),
        lambda: PICTURE if depth else text_box(random_paragraph(chance, ids, depth + 1)),
    ]
    return p(*(chance.choice(makers)() for _ in range(chance.randint(1, 9))))


@pytest.mark.parametrize("seed", range(60))
def test_random_edits_change_the_text_and_nothing_else(seed):
    chance, ids = random.Random(seed), iter(range(1, 1000))
    first, second, third, *rest = (random_paragraph(chance, ids) for _ in range(10))
    notes = f'<w:footnote w:id="1">{third}</w:footnote>'
    data = build(table([first]), control(second), *rest, footnotes=notes, strict=seed % 4 == 0)
    document = DocxDocument(data, "")
    edits = [random_edits(block, chance) for block in document.blocks]
    for output in check_round_trip(data, edits):
        result = DocxDocument(output, "")
        assert result.plain_text([[]] * len(result.blocks)) == document.plain_text(edits)
