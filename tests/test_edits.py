import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrlsimp_cli.edits import Edit, Span, apply_edits
from ctrlsimp_cli.splitting.draft import SENTENCE_BREAK, Draft

SOURCE = "The fee, which rose, is due."
SPLIT = [Edit(Span(7, 14)), Edit(Span(19, 20), (SENTENCE_BREAK, Span(0, 7)))]


def test_offsets_refer_to_the_source_in_any_order():
    edits = [*SPLIT, Edit(Span(24, 27), ("payable",))]
    assert apply_edits(SOURCE, edits[::-1]) == "The fee rose. The fee is payable."


def test_a_span_can_move():
    edits = [Edit(Span(0, 0), (Span(4, 7), " ")), Edit(Span(3, 7))]
    assert apply_edits("one two", edits) == "two one"


@pytest.mark.parametrize("spans", [[Span(0, 5), Span(4, 6)], [Span(20, 99)], [Span(3, 2)]])
def test_impossible_edits_are_refused(spans):
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits(SOURCE, map(Edit, spans))


def test_a_draft_knows_its_sentences_and_where_the_source_went():
    draft = Draft(SOURCE, SPLIT)
    assert [span.of(draft.text) for span in draft.sentences()] == [
        "The fee rose.",
        "The fee is due.",
    ]
    assert list(draft.locate(Span(4, 7))) == [Span(4, 7), Span(18, 21)]


@given(st.data())
def test_any_edit_of_a_draft_folds_back_to_the_source(data):
    draft = Draft(SOURCE, SPLIT)
    start = data.draw(st.integers(0, len(draft.text)))
    end = data.draw(st.integers(start, len(draft.text)))
    edit = Edit(Span(start, end), (data.draw(st.text("xy ", max_size=3)),))
    assert apply_edits(SOURCE, draft.fold(edit).edits) == apply_edits(draft.text, [edit])
