"""Word files through the real models. Only the surest rewording is asserted."""

import pytest
from docx_builder import (
    BOLD,
    FOOTNOTE,
    ITALIC,
    RED,
    build,
    check_round_trip,
    comment,
    control,
    link,
    p,
    revision,
    run,
    shown,
    text_box,
)

from ctrlsimp_cli.documents.docx import DocxDocument
from ctrlsimp_cli.pipeline.results import block_edits

LEVY = ("The parking levy, which rose sharply in ", "April", ",", " is payable by every tenant.")


@pytest.fixture
def simplified(simplifier):
    def lines(*body, strict=False, **options):
        data = build(*body, strict=strict)
        results = simplifier(**options).simplify_blocks(DocxDocument(data, "").blocks)
        clean, _ = check_round_trip(data, [block_edits(block) for block in results])
        return shown(clean)

    return lines


@pytest.mark.parametrize("strict", [False, True])
def test_run_boundaries_do_not_change_the_wording(simplified, simplifier, strict):
    parts = ["Tenants must uti", "lise the rear en", "trance prior to noon."]
    [line] = simplified(p(*parts), strict=strict)
    assert line == simplifier().simplify("".join(parts)).text and "before noon" in line


def test_formats_and_objects_stay_with_their_words(simplified):
    visitors, rules, form, refunds, grant, _, box, copy = simplified(
        p(
            "Visitors are ",
            run("not", BOLD),
            " permitted to commence work, which requires a badge.",
        ),
        p(
            "Please endeavour to read ",
            run("Harbour Rules", ITALIC),
            " before ",
            run("9 May", RED),
            ".",
        ),
        p("Complete ", link("the renewal form"), " prior to noon."),
        p("Refunds take ", revision("del", "ten", 1), revision("ins", "five", 2), " days."),
        p(
            "The grant ends on ",
            control(run("30 June"), "<w:date/>"),
            ", after which unspent funds revert.",
        ),
        p(text_box(p("Personnel must vacate the premises prior to noon."))),
    )
    assert " {b:not} " in visitors and visitors.count("{") == 1
    assert "{i:Harbour Rules}" in rules and "{color:9 May}" in rules and rules.count("{") == 2
    assert " <hyperlink the renewal form> before " in form
    assert " [-ten-][+five+] days" in refunds
    assert " on <sdt <sdtContent 30 June>>" in grant
    assert box == copy and "before noon" in box


def test_a_split_never_parts_a_note_or_a_comment_from_its_words(simplified):
    start, month, comma, rest = LEVY
    bold, middle, commented, final = simplified(
        p(start, run(month, BOLD), comma, rest),
        p(start, month, comma, FOOTNOTE, rest),
        p(start, comment(month), comma, rest),
        p(*LEVY, FOOTNOTE),
        focus="split",
        paraphrase=False,
    )
    assert ". " in bold and "in {b:April}." in bold
    assert "in April,<footnoteReference>" in middle
    assert "in <commentRangeStart>April<commentRangeEnd>" in commented
    assert final.endswith("by every tenant.<footnoteReference>")


def test_a_line_that_runs_on_into_the_next_is_not_split(simplified):
    line = "The parking levy, which rose sharply in April, is payable by every tenant to"
    body = p(line, "<w:r><w:br/></w:r>", "Harbour Homes.")
    [result] = simplified(body, focus="split", paraphrase=False)
    assert "tenant to<br>Harbour Homes." in result
