"""The command in pipes and at a terminal."""

import io
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pexpect
import pytest

from ctrlsimp_cli import Options
from ctrlsimp_cli.batch.engine import Engine
from ctrlsimp_cli.batch.lines import simplify_lines
from ctrlsimp_cli.batch.setup import Setup

PROGRAM = str(Path(sys.executable).with_name("ctrlsimp"))
HARD = "The repairs will commence on 3 March and will take approximately two weeks."


def test_each_line_is_answered_before_the_next_and_ctrl_c_ends_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(
        [PROGRAM, "--lines"], **pipes, text=True, bufsize=1, preexec_fn=heed
    ) as process:
        answers = []
        for line in (HARD, "", "42"):
            process.stdin.write(f"{line}\n")
            answers.append(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "")
    assert "commence" not in answers[0]
    assert answers[1:] == ["\n", "42\n"]


@pytest.fixture(scope="module")
def engine():
    return Engine(Setup(device="cpu"), cache=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("size", [1, 7, 9999])
def test_a_stream_may_arrive_in_any_pieces(engine, encoding, size):
    data = io.BytesIO(f"The café’s fee is £4.\r\n\r\n{HARD}\nend".encode(encoding))
    options = Options(lines=True, split=False, paraphrase=False)
    stretches = simplify_lines(lambda most: data.read(min(size, most)), engine, options)
    assert b"".join(source.encode(text) for text, source, _ in stretches) == data.getvalue()


def test_with_no_input_a_terminal_gets_the_help():
    shown, code = pexpect.run(PROGRAM, withexitstatus=True)
    assert b"Usage" in shown
    assert code == 2


def test_a_review_writes_only_what_was_accepted(tmp_path):
    (tmp_path / "a.txt").write_text(HARD)
    child = pexpect.spawn(PROGRAM, ["a.txt", "--review", "-o", "b.txt"], cwd=tmp_path, timeout=120)
    for number, key in enumerate("na", 1):
        child.expect_exact(f"({number}/")
        child.send(key)
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    output = (tmp_path / "b.txt").read_text()
    assert "commence" in output
    assert "approximately" not in output


def test_a_review_without_a_terminal_is_a_usage_error():
    result = subprocess.run(
        [PROGRAM, "--review"], input=HARD, text=True, capture_output=True, start_new_session=True
    )
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs a terminal" in result.stderr


@pytest.mark.parametrize(("line", "word"), [("--pre", "--preset"), ("--preset li", "light")])
def test_the_shell_completes_flags_and_presets(command, line, word):
    asked = {"COMP_WORDS": f"ctrlsimp {line}", "COMP_CWORD": str(len(line.split()))}
    result = command("ctrlsimp", _CTRLSIMP_COMPLETE="complete_bash", **asked)
    assert result.stdout.decode().split() == [word]
