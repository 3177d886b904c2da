"""Settings files, and how flags and presets lie over them."""

import pytest

from ctrlsimp_cli import Options, UsageError
from ctrlsimp_cli.cli.settings import resolve

FILE = """
copy = 0.7
split = false
keep = ["rent"]

[presets.leaflet]
preset = "light"
keep = ["dose"]
"""


@pytest.fixture
def settings(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)

    def with_file(text, name="ctrlsimp.toml", encoding="utf-8", preset=None, **flags):
        (tmp_path / name).write_text(text, encoding)
        return resolve(["docs/a.md"], None, preset=preset, lines=False, **flags)

    return with_file


def test_flags_beat_the_preset_which_beats_the_file(settings):
    assert settings(FILE).options == Options(copy=0.7, split=False, keep=["rent"])
    assert settings(FILE, preset="balanced").options == Options(keep=["rent"])
    assert settings(FILE, preset="leaflet", copy="0.6", keep=["fee"]).options == Options.preset(
        "light", copy=0.6, keep=["rent", "dose", "fee"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pyproject_is_read_as_editors_save_it(settings, encoding):
    text = '[project]\r\nname = "x"\r\n[tool.ctrlsimp]\r\ncopy = "auto"\r\n'
    assert settings(text, "pyproject.toml", encoding).options.copy is None


def test_a_glossary_is_found_beside_the_file_that_names_it(settings, tmp_path):
    (tmp_path / "terms.csv").write_text("lessee,tenant\ndeposit\n")
    options = settings('glossary = "terms.csv"').options
    assert (options.keep, options.glossary) == (("deposit",), (("lessee", "tenant"),))


@pytest.mark.parametrize(
    ("flags", "copies"),
    [({}, [0.9, 0.8, 0.72]), ({"preset": "balanced"}, [0.9, 0.8]), ({"preset": "light"}, [0.9])],
)
def test_a_chosen_preset_is_the_top_of_the_ladder(settings, flags, copies):
    ladder = settings("grade = 8", split=False, **flags).ladder
    assert [(rung.copy, rung.split) for rung in ladder] == [(copy, False) for copy in copies]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("coppy = 0.6", "unknown key 'coppy'. Did you mean copy?"),
        ("no-split = true", "Did you mean split = false?"),
        ("copy = 60", "Did you mean 0.6?"),
        ('split = "no"', "split must be true or false"),
        ('preset = "ligth"', "Did you mean light?"),
        ("[presets.max]\ncopy = 0.5", "this name is built in"),
        ("[presets.mine]\nthreads = 2", "A preset cannot hold it"),
        ('ray = "auto"', "only taken from a file that --config names"),
        ("copy = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cure(settings, text, message):
    with pytest.raises(UsageError, match=r"ctrlsimp\.toml") as error:
        settings(text)
    assert message in str(error.value)
