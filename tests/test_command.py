"""The installed `ctrlsimp` command, run as a user runs it."""

import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ctrlsimp_cli.words import added_sentences

ROOT = Path(__file__).parents[1]
NOTICE = ROOT / "examples/notice.txt"
HARD = b"The repairs will commence on 3 March and will take approximately two weeks."
READERS = {"docx", "mdit_py_plugins"}
PROGRAM = Path(sys.executable).with_name("ctrlsimp")


def imported(result):
    return set(re.findall(r"\| +(\w+)$", result.stderr.decode(), re.MULTILINE))


def on_a_terminal(*arguments):
    """All that the command shows when standard output and standard error are a terminal."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    shown = b""
    with subprocess.Popen([PROGRAM, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown


def test_a_file_a_pipe_and_an_output_file_agree(command, tmp_path):
    flags = ("--copy", "0.6", "--no-split")
    printed = command("ctrlsimp", NOTICE, *flags)
    piped = command("ctrlsimp", *flags, "-q", stdin=NOTICE.read_bytes(), LC_ALL="C")
    written = command("ctrlsimp", NOTICE, *flags, "-o", f"{tmp_path}/new/")
    assert (printed.returncode, piped.returncode, written.returncode) == (0, 0, 0)
    assert printed.stdout == piped.stdout == (tmp_path / "new/notice.txt").read_bytes()
    assert printed.stdout != NOTICE.read_bytes()
    assert b"words kept" in printed.stderr
    assert (piped.stderr, written.stdout) == (b"", b"")


def test_the_licence_is_reworded_and_gains_no_sentence(command, shared):
    path = shared("documents/txt/apache-2.0-licence.txt")
    source = path.read_text()
    output = command("ctrlsimp", path, "--copy", "0.6", "--no-split").stdout.decode()
    assert output != source
    assert added_sentences(source, output) == 0
    assert output.count("\n\n") == source.count("\n\n")
    for kept in (r"\d+", r"\b(?:not|no|without)\b", r'"[^"\s]+"'):
        assert re.findall(kept, output) == re.findall(kept, source)


def test_presets_and_flags_reach_the_text(command):
    text = (
        b"The council closed the old bridge over the river in March, but the drivers from the "
        b"northern villages will commence a protest on the road in the morning."
    )

    def output(flags):
        return command("ctrlsimp", *flags.split(), stdin=text).stdout

    split = output("--preset split --no-paraphrase")
    assert added_sentences(text.decode(), split.decode()) > 0
    assert b"commence" in split
    reworded = output("--no-split --preset split --beam 3")
    assert added_sentences(text.decode(), reworded.decode()) == 0
    assert re.search(rb"will (start|begin) a protest", reworded)


@pytest.mark.parametrize("flags", ["--preset delete", "--no-delete --preset delete"])
def test_a_deletion_is_shown_and_counted_only_when_asked_for(command, flags):
    text = (
        b"The old bridge, which was built by a local firm in the last years of the war, "
        b"will close to cars and lorries for repairs at the end of March."
    )
    arguments = (*flags.split(), "--no-paraphrase", "--diff")
    result = command("ctrlsimp", *arguments, stdin=text, FORCE_COLOR="1")
    asked = "--no-delete" not in flags
    assert bool(re.search(rb"\[-.*local firm.*-\]", result.stdout)) == asked
    assert (b"1 shortened" in result.stderr) == asked
    assert b"0 made" in result.stderr


def test_line_n_out_answers_line_n_in(command):
    result = command("ctrlsimp", "-", "--lines", stdin=HARD + b"\r\n\r\n42\r\n" + HARD)
    first, blank, number, last = result.stdout.split(b"\r\n")
    assert (blank, number) == (b"", b"42")
    assert first == last != HARD


@pytest.mark.skipif(not shutil.which("patch"), reason="patch is not installed")
def test_a_piped_diff_is_one_that_patch_applies(command, tmp_path):
    path = tmp_path / "my notice.txt"
    path.write_bytes(b"\xef\xbb\xbf" + HARD + b"\n\n" + NOTICE.read_bytes().rstrip())
    expected = command("ctrlsimp", path).stdout
    diff = command("ctrlsimp", path.name, "--diff", cwd=tmp_path).stdout
    subprocess.run(["patch", "-p0"], input=diff, cwd=tmp_path, check=True)
    assert path.read_bytes() == expected


def test_a_terminal_gets_a_bar_and_a_word_diff_and_text_stays_text(tmp_path):
    path = tmp_path / "[red]notice.txt"
    path.write_bytes(HARD[:-1] + b" [bold] \x1b[2J.")
    shown = on_a_terminal(path, "--diff")
    assert b"Simplifying" in shown
    assert b"\x1b[31m[-commence-]" in shown
    assert b"[bold] \\x1b[2J" in shown
    assert b"[red]notice.txt" in shown
    assert b"\x1b[2J" not in shown + on_a_terminal(path)


def test_a_long_sentence_and_refusals_are_reported(command):
    text = b"We list " + b"Mill Lane, " * 100 + b"and more. Hypertension necessitates it."
    report = command("ctrlsimp", "-v", stdin=text).stderr.decode()
    assert 'kept "We list Mill Lane' in report
    assert "too long" in report
    assert 'refused "' in report


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, NOTICE, "-q", "--no-paraphrase"], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("name", ["ctrlsimp", "ctrlsimp-model"])
def test_help_loads_no_model_library(command, name):
    result = command(name, "--help", PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    assert "typer" in imported(result)
    assert not imported(result) & {"numpy", "onnxruntime", "spacy", "tokenizers", "torch"}
    assert not imported(result) & READERS


def test_a_run_loads_neither_torch_nor_transformers(command):
    result = command("ctrlsimp", NOTICE, PYTHONPROFILEIMPORTTIME="1")
    assert "onnxruntime" in imported(result)
    assert not imported(result) & READERS
    assert not re.search(rb"\| +(torch\._C|transformers)$", result.stderr, re.MULTILINE)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("missing.txt", 3, "missing.txt: No such file"),
        ("empty.txt", 3, "empty.txt: there is no text"),
        ("blank.txt", 3, "blank.txt: there is no text"),
        ("picture.txt", 3, "picture.txt: this is not a text file"),
        ("page.pdf", 3, "page.pdf: PDF cannot be edited"),
        ("cut.docx", 3, "cut.docx: it is damaged or cut short"),
        ("x" * 300, 3, "File name too long"),
        (".", 2, "this is a folder"),
        ("-", 3, "standard input: there is no text"),
        ("good.txt --model .", 3, "cannot read manifest.json"),
        ("good.txt --spacy-model nonesuch", 3, "nonesuch: not a spaCy model"),
        ("good.txt --no-paraphrase -o good.txt/x.txt", 3, "cannot write"),
        ("good.txt --copy 60", 2, "Did you mean 0.6?"),
        ("good.txt --copy lots", 2, "--copy must be a number"),
        ("good.txt --device tpu", 2, "--device must be"),
        ("good.txt --threads 0", 2, "--threads must be"),
        ("good.txt --threads many", 2, "--threads"),
        ("good.txt --nonesuch", 2, "--nonesuch"),
        ("good.txt good.txt", 2, "Add -o FOLDER"),
        ("good.txt -o good.txt", 2, "would overwrite the input"),
        ("good.txt -o out.html", 2, "cannot be converted to .html"),
        ("good.txt --from pdf", 2, "--from must be"),
        ("good.txt --track-changes", 2, "only for Word output"),
        ("good.txt --diff -o out.txt", 2, "--diff writes no document"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(command, tmp_path, arguments, code, message):
    files = {
        "good.txt": HARD,
        "page.pdf": b"%PDF-1.7",
        "cut.docx": b"PK\x03\x04\x14\x00",
        "empty.txt": b"",
        "blank.txt": b" \r\n",
        "picture.txt": b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81\x8d",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = command("ctrlsimp", *arguments.split(), cwd=tmp_path)
    (line,) = result.stderr.decode().splitlines()
    assert message in line
    assert (result.returncode, result.stdout) == (code, b"")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_cuda_where_there_is_none_names_the_cure(command):
    result = command("ctrlsimp", NOTICE, "--device", "cuda", CUDA_VISIBLE_DEVICES="")
    (line,) = result.stderr.decode().splitlines()
    assert "--device cpu" in line
    assert (result.returncode, result.stdout) == (3, b"")


def test_the_example_in_the_readme_is_true(command):
    before, after = re.findall(r"^> (.+)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    output = command("ctrlsimp", NOTICE, "--copy", "0.6", "--no-split").stdout.decode()
    assert before.replace("**", "") in " ".join(NOTICE.read_text("utf-8").split())
    assert after.replace("**", "") in " ".join(output.split())
