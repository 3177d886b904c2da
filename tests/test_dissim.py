import gc
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pytest

from ctrlsimp_cli.errors import CtrlsimpError, ModelError, UsageError
from ctrlsimp_cli.splitting.dissim import DisSim, Selection, splitter
from ctrlsimp_cli.splitting.dissim.detokenising import Source
from ctrlsimp_cli.splitting.dissim.tree import Node, select

ENTRY = "org/lambda3/text/simplification/discourse/runner/discourse_tree/model/SentenceLeaf.class"
TAGGER = "edu/stanford/nlp/models/pos-tagger/english-left3words-distsim.tagger"
SENTENCE = "It rained, but we left."
SPLIT = [Selection(("It rained.", "We left."), ("contrast",), False)]


@pytest.mark.parametrize(
    ("source", "tokens", "expected"),
    [
        ("We don't pay 50%, so go.", "We do n't pay 50 % .", "We don't pay 50%."),
        ("We pay 50 % and go.", "We pay 50 % .", "We pay 50 %."),
        ("He ran and won’t stop.", "He wo n't stop .", "He won’t stop."),
        ("We do go but don't stay.", "We do n't stay .", "We don't stay."),
        ("You can go but cannot stay.", "You can not stay .", "You cannot stay."),
        ("Ann (a vet) ran and hid.", "Ann -LRB- a vet -RRB- hid .", "Ann (a vet) hid."),
        ("Ann ran and said “no”.", "Ann said `` no '' .", "Ann said “no”."),
        ('Ann ran and sang "Hi" twice.', 'Ann sang " Hi " twice .', 'Ann sang "Hi" twice.'),
        (
            "A well-known café shut.",
            "This was a well - known café .",
            "This was a well-known café.",
        ),
        ("It costs £4.5m—a lot.", "It costs £ 4.5 m -- a lot .", "It costs £4.5m—a lot."),
        ("Add ½\xa0cup… and stir.", "Add 1/2 cup ... .", "Add ½\xa0cup…"),
        ("We saw 東京 😀 and left.", "We saw 東京 😀 .", "We saw 東京 😀."),
        ("Bo, whose dog bit, left.", "Bo 's dog bit .", "Bo's dog bit."),
        ("We left at 9 a.m. and ran.", "We left at 9 a.m. .", "We left at 9 a.m."),
        ("The mayor said so.", "This is what the mayor said .", "This is what the mayor said."),
        ("NASA said so.", "This is what nasa said .", "This is what NASA said."),
        ("I say so.", "This is what i say .", "This is what I say."),
        ("We buy and eBay sells.", "EBay sells .", "eBay sells."),
        ("The island sank.", "This is land .", "This is land."),
        ('He said, "Go, and hide."', 'He said , " Go . " .', 'He said, "Go."'),
        ('He said, "Go, and hide."', 'Hide . " .', "Hide."),
        ("Ann ran (and Bo hid).", "Ann ran ( .", "Ann ran."),
        ("Ann, a vet, ran; Bo hid.", ", ann , , ran ;", "Ann, ran."),
        ("Go.", ", .", ""),
    ],
)
def test_detokenising(source, tokens, expected):
    assert Source(source).detokenise(tokens) == expected


def pair(text, relation, left, right, context=1):
    sides = tuple(Node(side) if isinstance(side, str) else side for side in (left, right))
    return Node(text, relation, sides, context)


def test_each_node_is_whole_or_split_and_each_context_kept_or_dropped():
    right = pair("We left because it hailed .", "CAUSE", "We left .", "It hailed .")
    tree = pair("Bo hid , but we left because it hailed .", "CONTRAST", "Bo hid .", right, None)
    assert select(tree, "Bo hid, but we left because it hailed.") == [
        Selection(("Bo hid.", "We left.", "It hailed."), ("contrast", "cause"), False),
        Selection(("Bo hid.", "We left because it hailed."), ("contrast",), False),
        Selection(("Bo hid.", "We left."), ("contrast", "cause"), True),
    ]


@pytest.mark.parametrize(
    ("text", "name", "context", "relation", "drops"),
    [
        ("Go to see .", "PURPOSE", "This is to see .", "purpose", True),
        ("Go at noon .", "TEMPORAL_TIME", "This is at noon .", "time", True),
        ("Go in style .", "A_NEW_NAME", "This is in style .", "elaboration", True),
        ("Go in case it snows .", "CONDITION", "It snows .", "condition", False),
        ("Go , Bo says .", "ATTRIBUTION", "This is what Bo says .", "attribution", False),
        ("Go as long as it snows .", "BACKGROUND", "It snows .", "condition", False),
        ("Go when it snows .", "BACKGROUND", "It snows .", "time", False),
        ("Go subject to rules .", "UNKNOWN", "This is subject to rules .", "elaboration", False),
        ("Go to see .", "PURPOSE", pair("See .", "ATTRIBUTION", "A .", "B ."), "purpose", False),
    ],
)
def test_relations_and_what_may_be_dropped(text, name, context, relation, drops):
    selections = select(pair(text, name, "Go .", context), text)
    assert selections[0].relations[0] == relation
    assert any(selection.deletes for selection in selections) == drops


@pytest.mark.parametrize(
    "tree",
    [Node("Go now ."), pair("Go now .", "LIST", "Go now .", ", .", None)],
    ids=["no split", "an empty piece"],
)
def test_the_unsplit_sentence_is_no_selection(tree):
    assert select(tree, "Go now.") == []


def test_a_huge_tree_gives_the_full_split_and_some_of_each_kind():
    def grow(name, depth):
        if not depth:
            return Node(f"{name} .")
        return pair(f"{name} .", "CAUSE", grow(f"{name}a", depth - 1), grow(f"{name}b", depth - 1))

    selections = select(grow("W", 6), "W.")
    assert len({selection.sentences for selection in selections}) == len(selections) == 32
    assert len(selections[0].sentences) == 64
    kinds = {(s.deletes, len(s.sentences) > 1) for s in selections[1:]}
    assert kinds == {(False, True), (True, False), (True, True)}


def write_jar(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_importing_does_not_import_jpype():
    code = "import sys, ctrlsimp_cli.splitting.dissim; sys.exit('jpype' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_no_jar(monkeypatch):
    monkeypatch.delenv("CTRLSIMP_DISSIM_JAR", raising=False)
    with pytest.raises(UsageError, match="--dissim-jar or CTRLSIMP_DISSIM_JAR"):
        DisSim(None)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone.jar", "No such file"), ("text.jar", "not DisSim"), ("other.jar", "not DisSim")],
)
def test_a_wrong_jar(name, cause, tmp_path, monkeypatch):
    (tmp_path / "text.jar").write_text("text")
    write_jar(tmp_path / "other.jar", {"Other.class": ""})
    monkeypatch.setenv("CTRLSIMP_DISSIM_JAR", str(tmp_path / name))
    with pytest.raises(CtrlsimpError, match=f"{name}: {cause}.*jar-with-dependencies"):
        DisSim(None)


def test_no_java(tmp_path, monkeypatch):
    import jpype

    def find():
        raise jpype.JVMNotFoundException("No JVM")

    monkeypatch.setattr(jpype, "getDefaultJVMPath", find)
    with pytest.raises(ModelError, match=r"needs Java.*JAVA_HOME"):
        DisSim(write_jar(tmp_path / "a.jar", {ENTRY: ""}))


@pytest.fixture(scope="session")
def dissim_double(tmp_path_factory):
    """The path of a jar that splits at ", but" and "because": see dissim_double/Rule.java."""
    folder = tmp_path_factory.mktemp("double")
    # macOS has a javac that only says how to install one.
    if not shutil.which("javac") or subprocess.run(["javac", "-version"], check=False).returncode:
        pytest.skip("needs a JDK, to compile the double of DisSim")
    sources = Path(__file__).with_name("dissim_double").glob("*.java")
    subprocess.run(["javac", "--release", "11", "-d", folder, *sources], check=True)
    classes = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.class")}
    return write_jar(folder / "double.jar", classes | {TAGGER: "tags"})


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The working and temporary folder, which must end up empty."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield folder
    assert not list(folder.iterdir())


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("gave up waiting")


@pytest.mark.slow
def test_the_bridge_is_silent_and_tidy(dissim_double, scratch, capfd):
    dissim = DisSim(dissim_double)
    sentences = ["Zoë didn't pay 5%,\nbut 東京 did because it can.", "", "Go.", SENTENCE]
    nested, *others = dissim.selections(sentences)
    assert [(selection.sentences, selection.deletes) for selection in nested] == [
        (("Zoë didn't pay 5%.", "東京 did.", "It can."), False),
        (("Zoë didn't pay 5%.", "東京 did because it can."), False),
        (("Zoë didn't pay 5%.", "東京 did."), True),
    ]
    assert others == [[], [], SPLIT]
    assert list(scratch.glob("*/log/out.log"))
    del dissim
    gc.collect()
    assert not list(scratch.iterdir())
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
@pytest.mark.parametrize(("word", "restarts"), [("THROW", False), ("HANG", True), ("CRASH", True)])
def test_a_failure_costs_one_sentence(word, restarts, dissim_double, scratch, monkeypatch):
    dissim = DisSim(dissim_double)
    assert dissim.selections([SENTENCE]) == [SPLIT]
    (folder,) = scratch.iterdir()
    with monkeypatch.context() as patch:
        if word == "HANG":
            patch.setattr(splitter, "_SENTENCE_SECONDS", 0.2)
        assert dissim.selections([f"It rained, but we {word}."]) == [[]]
    assert dissim.selections([SENTENCE]) == [SPLIT]
    assert folder.exists() != restarts
    dissim.close()


@pytest.mark.slow
def test_a_relative_path_with_spaces_and_accents(dissim_double, scratch, monkeypatch):
    shutil.copy(dissim_double, scratch.parent / "my café.jar")
    dissim = DisSim("../my café.jar")
    monkeypatch.chdir(scratch.parent)
    assert dissim.selections([SENTENCE]) == [SPLIT]
    dissim.close()


@pytest.mark.slow
@pytest.mark.parametrize("missing", ["left3words", "ConfigFactory"])
def test_an_incomplete_jar_is_an_error(missing, dissim_double, scratch):
    with zipfile.ZipFile(dissim_double) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if missing not in name}
    dissim = DisSim(write_jar(scratch.parent / "thin.jar", files))
    with pytest.raises(ModelError, match=rf"^\S*thin.jar: not a complete DisSim.*{missing}.*\Z"):
        dissim.selections([SENTENCE])


@pytest.mark.slow
def test_a_java_that_cannot_start_is_an_error(dissim_double, scratch, monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Xss1")
    with pytest.raises(ModelError, match=r"this Java.*JAVA_HOME"):
        DisSim(dissim_double).selections([SENTENCE])


@pytest.mark.slow
@pytest.mark.parametrize(("guards", "start"), [((), "But drivers"), (("--no-guards",), "Drivers")])
def test_the_command_splits_and_leaves_nothing(guards, start, command, dissim_double, scratch):
    first = "The council closed the old bridge over the river in March"
    second = "from the northern villages still use the road every morning"
    flags = ("--splitter", "dissim", "--dissim-jar", dissim_double, "--preset", "split")
    text = f"{first}, but drivers {second}.\n"
    result = command("ctrlsimp", *flags, *guards, "--no-paraphrase", stdin=text.encode())
    assert (result.returncode, result.stdout.decode()) == (0, f"{first}. {start} {second}.\n")
    (line,) = result.stderr.decode().splitlines()
    assert "1 split" in line
    assert not list(scratch.iterdir())


@pytest.fixture
def script(dissim_double, scratch):
    """Starts a user's script that has no __main__ guard and never calls close()."""

    def start(sentence):
        path = scratch.parent / "script.py"
        path.write_text(
            "import signal\n"
            "from ctrlsimp_cli.splitting.dissim import DisSim\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a CI job may ignore it
            f"dissim = DisSim({str(dissim_double)!r})\n"
            f"print(len(dissim.selections([{sentence!r}])[0]))\n"
        )
        pipe = subprocess.PIPE
        return subprocess.Popen([sys.executable, path], stdout=pipe, stderr=pipe)

    return start


@pytest.mark.slow
def test_a_script_without_a_main_guard(script):
    assert script(SENTENCE).communicate() == (b"1\n", b"")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="finds the child in /proc")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_hung_child_dies_with_its_parent(name, script, scratch):
    with script("We HANG.") as parent:
        wait_until(lambda: any("HANG" in p.read_text() for p in scratch.glob("*/log/out.log")))
        (pid,) = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()
        parent.send_signal(signal.Signals[name])
        assert parent.wait() == -signal.Signals[name]
    wait_until(lambda: not Path(f"/proc/{pid}/cwd").exists())


@pytest.mark.slow
def test_the_real_jar(request, capfd):
    if not os.environ.get("CTRLSIMP_DISSIM_JAR"):
        pytest.skip("set CTRLSIMP_DISSIM_JAR to a jar of the real DisSim")
    dissim = DisSim(None)
    request.getfixturevalue("scratch")  # only now, since the variable may be a relative path
    relative, condition, linked, short = dissim.selections(
        [
            "The café's owner, who didn't vote, raised prices by 5%, but nobody left.",
            "If the colour fades, you can return the shirt.",
            "The plan failed; however, the board kept it, and it paid the bill.",
            "It rained.",
        ]
    )
    dissim.close()
    assert {
        ("The café's owner, who didn't vote, raised prices by 5%.", "Nobody left."),
        ("The café's owner raised prices by 5%.", "Nobody left."),
    } <= {selection.sentences for selection in relative}
    assert "The café's owner didn't vote." in relative[0].sentences
    assert [(s.relations, s.deletes) for s in condition] == [(("condition",), False)]
    assert [(s.sentences[0], s.relations[0]) for s in linked] == [
        ("The plan failed.", "contrast")
    ] * 2
    assert short == []
    assert capfd.readouterr() == ("", "")
