"""Folders and reruns, through the installed command."""

import json
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

PROGRAM = Path(sys.executable).with_name("ctrlsimp")
HARD = "The repairs will commence on 3 March and will take approximately two weeks.\n"
OTHER = "Residents are required to notify the office prior to that date.\n"


def make(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_tree_is_mirrored_and_a_bad_file_stops_nothing(command, tmp_path):
    files = {
        "NOTES.TXT": HARD,
        "part/guide.md": f"# Guide\n\n{OTHER}",
        "part/logo.png": b"\x89PNG\x00",
        "requirements.txt": HARD,
        "bad.docx": b"PK\x03\x04",
        "~$guide.docx": b"lock",
        ".hidden.txt": HARD,
        "vendor/theirs.txt": HARD,
        "plain/old.txt": HARD,
    }
    papers = make(tmp_path / "My Papers", files)
    (papers / "part/loop").symlink_to(papers)
    flags = ("--exclude", "vendor/", "--report", tmp_path / "report.json")
    result = command("ctrlsimp", papers, "-o", papers / "plain", *flags)
    assert (result.returncode, result.stdout) == (3, b"")
    assert b"bad.docx: it is damaged" in result.stderr
    assert b"2 simplified, 2 copied" in result.stderr
    written = contents(papers / "plain")
    assert b"commence" not in written.pop("NOTES.TXT")
    assert b"prior to" not in written.pop("part/guide.md")
    unchanged = {"part/logo.png": b"\x89PNG\x00"}
    assert written == unchanged | dict.fromkeys(["requirements.txt", "old.txt"], HARD.encode())
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert [Path(file["path"]).name for file in report["files"]] == ["NOTES.TXT", "guide.md"]
    assert [Path(file["path"]).name for file in report["failures"]] == ["bad.docx"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a b -o out", "would both be written"),
        ("a -o a", "would overwrite the input"),
        ("a -o b/x.txt", "-o names a folder"),
        ("a - -o out", "Standard input (-) cannot go"),
        ("a --in-place -o out", "--in-place replaces the input"),
        ("a --diff --report a.pdf", "must end in .html, .json or .diff"),
        ("a --diff --report a/page.html", "also an input or an output"),
        ("a/page.html -o b --report b/page.html", "also an input or an output"),
        ("a --check", "--check needs a grade"),
        ("a --check --grade 8 -o out", "--check changes nothing"),
        ("a --diff --baseline x.json", "only for --check"),
        ("a --check --grade 8 --update-baseline", "Add --baseline FILE"),
        ("a --diff --grade 80", "--grade must be from 1 to 30"),
        ("a --diff --ray nowhere", "--ray "),
    ],
)
def test_a_job_that_cannot_be_right_is_refused_before_any_work(
    command, tmp_path, arguments, message
):
    make(tmp_path, {"a/x.txt": HARD, "a/page.html": f"<p>{HARD}", "b/x.txt": OTHER})
    before = contents(tmp_path)
    result = command("ctrlsimp", *arguments.split(), cwd=tmp_path)
    (line,) = result.stderr.decode().splitlines()
    assert message in line
    assert (result.returncode, contents(tmp_path)) == (2, before)


def test_in_place_keeps_every_original_and_skips_its_own_output(command, tmp_path):
    make(tmp_path, {"a.txt": HARD, "a.txt.bak": "older"})
    assert command("ctrlsimp", tmp_path, "--in-place").returncode == 0
    first = contents(tmp_path)
    assert (first["a.txt.bak"], first["a.txt.2.bak"]) == (b"older", HARD.encode())
    assert b"commence" not in first["a.txt"]
    assert b"own output" in command("ctrlsimp", tmp_path, "--in-place").stderr
    assert contents(tmp_path) == first


def test_a_shell_glob_rewords_only_prose(command, tmp_path):
    others = dict.fromkeys(["run.py", "dev-requirements.txt"], HARD.encode()) | {"empty.md": b""}
    make(tmp_path, others | {"a.txt": HARD}).joinpath("a.txt").chmod(0o600)
    assert command("ctrlsimp", *others, "a.txt", "-o", "out", cwd=tmp_path).returncode == 0
    written = contents(tmp_path / "out")
    assert b"commence" not in written.pop("a.txt")
    assert written == others
    assert stat.S_IMODE((tmp_path / "out/a.txt").stat().st_mode) == 0o600

    before = contents(tmp_path)
    flags = ("--in-place", "--track-changes")
    result = command("ctrlsimp", *others, "a.txt", *flags, cwd=tmp_path)
    assert b"run.py: skipped" in result.stderr
    assert (result.returncode, contents(tmp_path)) == (3, before)


def test_a_rerun_costs_only_the_new_sentences(command, tmp_path, result_cache):
    path = make(tmp_path, {"a.txt": HARD}) / "a.txt"
    first = command("ctrlsimp", path)
    again = command("ctrlsimp", path, "-v", PYTHONPROFILEIMPORTTIME="1")
    assert again.stdout == first.stdout
    assert b"from the cache: 1" in again.stderr
    assert b" spacy\n" not in again.stderr

    path.write_text(f"{HARD}\n{OTHER}")
    edited = command("ctrlsimp", path, "-v")
    assert b"from the cache: 1" in edited.stderr
    assert edited.stdout == command("ctrlsimp", path, "--no-cache").stdout

    store = result_cache / "results.sqlite"
    assert stat.S_IMODE(store.stat().st_mode) == 0o600
    assert command("ctrlsimp", "--clear-cache").returncode == 0
    assert not store.exists()


@pytest.mark.slow
def test_a_killed_batch_leaves_whole_files_and_is_finished_by_a_rerun(command, tmp_path):
    def text(number):
        return f"In block {number}: {HARD}\n" + "Keep the gate shut at night and at weekends. " * 60

    source = make(tmp_path / "in", {f"{n:02}.txt": text(n) for n in range(50)})
    broken, unbroken = tmp_path / "broken", tmp_path / "unbroken"
    with subprocess.Popen([PROGRAM, source, "-o", broken, "-q"]) as process:
        while not (broken / "19.txt").exists():
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    partial = contents(broken)
    assert command("ctrlsimp", source, "-o", broken).returncode == 0
    assert command("ctrlsimp", source, "-o", unbroken, "--no-cache").returncode == 0
    assert contents(broken) == contents(unbroken)
    assert 20 <= len(partial) < 50
    assert partial.items() <= contents(unbroken).items()
