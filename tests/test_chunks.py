from ctrlsimp_cli.paraphrasing.chunks import cut_chunks, join_rewrites

CLAUSE = "the tenant shall keep the garden and the paths, gates and fences in good order"


def test_an_ordinary_sentence_is_one_chunk():
    assert cut_chunks(f"{CLAUSE};  {CLAUSE}.") == [f"{CLAUSE}; {CLAUSE}."]


def test_a_very_long_sentence_is_cut_at_a_semicolon_and_loses_nothing():
    sentence = "; ".join([CLAUSE] * 6) + "."
    first, second = cut_chunks(sentence)
    assert first.endswith("order;")
    assert f"{first} {second}" == sentence


def test_a_fragment_gains_no_capital_and_no_full_stop():
    chunks, rewrites = (
        ["We shall pay,", "when repairs commence"],
        ["We will pay.", "When they start."],
    )
    assert join_rewrites(chunks, rewrites) == "We will pay, when they start"
