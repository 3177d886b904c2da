"""--keep and --glossary: reading the file, and what the terms do to the text."""

import pytest

from ctrlsimp_cli import Block, FileError, Span
from ctrlsimp_cli.edits import apply_edits
from ctrlsimp_cli.pipeline.glossary import Glossary, read_glossary
from ctrlsimp_cli.pipeline.terms import Terms

HARD = "The repairs will commence on 3 March and will take approximately two weeks."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", b"deposit\nlessee\ttenant\n"),
        ("a.csv", b"\xef\xbb\xbfTerm,Replacement\r\ndeposit,\r\n,\r\n\r\nlessee,tenant\r\n"),
        ("a.csv", b'sep=;\nAvoid;Use;Notes\n"deposit";;ours\nlessee;tenant;a, b\n'),
        ("a.csv", b"Use,Avoid,Notes\n,deposit\ntenant,lessee,ours\n"),
        ("a.csv", b"deposit,\n,\nterm,replacement\nlessee,tenant\n"),
        ("a.tsv", "deposit\t\nlessee\ttenant".encode("utf-16")),
    ],
)
def test_a_glossary_is_read_as_spreadsheets_save_it(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_glossary(tmp_path / name) == Glossary(("deposit",), (("lessee", "tenant"),))


def test_a_comma_in_a_plain_list_and_a_first_row_are_not_misread(tmp_path):
    (tmp_path / "a.txt").write_text("Acme, Inc.\n")
    (tmp_path / "a.csv").write_text("refrain from,try not to\n")
    assert read_glossary(tmp_path / "a.txt") == Glossary(("Acme, Inc.",))
    assert read_glossary(tmp_path / "a.csv") == Glossary((), (("refrain from", "try not to"),))


@pytest.mark.parametrize(
    "text", ["target audience,readers we keep in mind\n", "deposit\nold age pension,new pension\n"]
)
def test_a_row_with_a_headings_word_is_no_reversed_or_late_header(tmp_path, text):
    (tmp_path / "a.csv").write_text(f"{text}lessee,tenant\n")
    row = tuple(text.splitlines()[-1].split(","))
    assert read_glossary(tmp_path / "a.csv").replace == (row, ("lessee", "tenant"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",tenant", "no term"),
        ("fee,charge,cost", "3 cells"),
        ("Lessee,renter", "line 1 says otherwise"),
        ('"fee,charge', "stray double quote"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, row, message):
    (tmp_path / "a.csv").write_text(f"lessee,tenant\n\n{row}\n")
    with pytest.raises(FileError, match=rf"a\.csv:3: .*{message}"):
        read_glossary(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Lessees pay the lessee’s bill.", "Tenants pay the tenant’s bill."),
        ("Ask the Lessee or THE LESSEE.", "Ask the Tenant or THE TENANT."),
        ("Mail lessee@x.org, x.org/lessee or `lessee`.",) * 2,
        ("It is an abode.", "It is a home."),
        ("She remitted it.", "She sent it."),
        ("Ask IT about it.", "Ask the help desk about it."),
        ("The lessee form is for a sublessee.", "The lessee form is for a sublessee."),
    ],
)
def test_a_replacement_fits_its_sentence(source, expected):
    glossary = {"lessee": "tenant", "abode": "home", "remit": "send", "IT": "the help desk"}
    terms = Terms(["lessee form"], list(glossary.items()))
    assert apply_edits(source, terms.replacements(source, [])) == expected


@pytest.mark.parametrize("guards", [True, False])
def test_the_users_words_win_over_the_models(simplifier, guards):
    terms = {"keep": ["commence"], "glossary": {"approximately": "give or take"}}
    text = simplifier(guards=guards, **terms).simplify(HARD).text
    assert "will commence" in text
    assert "give or take two weeks" in text


def test_the_glossary_needs_no_paraphrasing_and_spares_protected_text(simplifier):
    only = simplifier(paraphrase=False, split=False, glossary={"lessee": "tenant"})
    ((sentence,),) = only.simplify_blocks([Block("The lessee types lessee.", (Span(17, 23),))])
    assert sentence.output == "The tenant types lessee."


def test_the_flags_reach_the_text(command, tmp_path):
    (tmp_path / "terms.csv").write_text("repairs,works\napproximately\n")
    flags = ("--keep", "commence", "--glossary", tmp_path / "terms.csv")
    output = command("ctrlsimp", *flags, stdin=HARD.encode()).stdout.decode()
    assert output.startswith("The works will commence")
    assert "approximately" in output
