"""The child process that holds the JVM: `python worker.py JVM JAR FOLDER`.

It reads one JSON string a line and answers each with one JSON object: {"tree": ...}, where the
tree is null if DisSim failed on the sentence, or {"java" or "jar": cause} if it cannot run at all.
It imports nothing of ctrlsimp, so that it starts quickly and from any folder.
"""

import json
import os
import shutil
import sys
import threading
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import jpype  # type: ignore[import-untyped]

_MODEL = "org.lambda3.text.simplification.discourse.runner.discourse_tree.model"
_JVM_OPTIONS = (
    "-Xmx2g",
    "-XX:+UseSerialGC",  # leaves the other cores to the paraphraser
    "-XX:+ExitOnOutOfMemoryError",  # a class that failed to load for want of memory stays broken
    "-XX:-UsePerfData",  # a killed JVM would leave its counters in /tmp
    "-XX:-CreateCoredumpOnCrash",
    "-XX:+IgnoreUnrecognizedVMOptions",
)
_TAGGERS = "edu/stanford/nlp/models/pos-tagger"
_TAGGER = "english-left3words-distsim.tagger"


class _Rules:
    """DisSim's rules, run one step at a time: its own driver discards each text that it splits."""

    def __init__(self) -> None:
        settings = jpype.JClass("com.typesafe.config.ConfigFactory").load()
        config = settings.getConfig("discourse-simplification")
        self._rules = [jpype.JClass(name)() for name in config.getStringList("rules")]
        for rule in self._rules:
            rule.setConfig(config)
        self._wholes: dict[Any, str | None] = {}

    def tree(self, sentence: str) -> dict[str, Any]:
        self._wholes = {}
        roots = [jpype.JClass(f"{_MODEL}.SentenceLeaf")(sentence, 0)]
        self._grow(roots[0], roots.append)
        roots[-1].cleanup()
        return self._describe(roots[-1])

    def _grow(self, leaf: Any, attach: Callable[[Any], object]) -> bool:
        """Split `leaf` as far as it goes. True if that drew in a neighbour, as "however" does."""
        text = self._wholes[leaf] = leaf.getText()
        node = self._split(leaf)
        if node is None:
            return False
        attach(node)
        borrows = False
        for child, replace in _places(node):
            borrows |= child in self._wholes or self._grow(child, replace)
        self._wholes[node] = None if borrows else text
        return borrows

    def _split(self, leaf: Any) -> Any:
        for rule in self._rules if leaf.isAllowSplit() else ():
            try:
                match = rule.extract(leaf).orElse(None)
            except jpype.JException as error:
                if error.getClass().getSimpleName() == "ParseTreeException":  # means "no match"
                    continue
                raise
            if match is not None and (node := match.generate(leaf).orElse(None)) is not None:
                return node
        return None

    def _describe(self, node: Any) -> dict[str, Any]:
        description: dict[str, Any] = {"text": self._wholes[node]}
        if hasattr(node, "getCoordinations"):
            children = list(node.getCoordinations())
        elif hasattr(node, "getSubordination"):
            children = [node.getLeftConstituent(), node.getRightConstituent()]
            description["context"] = children.index(node.getSubordination())
        else:
            return description
        description["relation"] = node.getRelation().name()
        description["children"] = [self._describe(child) for child in children]
        return description


def _places(node: Any) -> list[tuple[Any, Callable[[Any], object]]]:
    """Each child, in the order in which DisSim splits them, with the call that replaces it."""
    if hasattr(node, "getCoordinations"):
        return [
            (child, partial(node.replaceCoordination, child)) for child in node.getCoordinations()
        ]
    return [
        (node.getSuperordination(), node.replaceSuperordination),
        (node.getSubordination(), node.replaceSubordination),
    ]


def _copy_tagger(jar: str) -> None:
    """DisSim asks for the tagger by its CoreNLP 3 path; CoreNLP also tries the working folder."""
    with zipfile.ZipFile(jar) as archive:
        moved = zipfile.Path(archive, f"{_TAGGERS}/{_TAGGER}")
        if moved.exists():
            copy = Path(_TAGGERS, "english-left3words", _TAGGER)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(moved.read_bytes())


def _listen(requests: SimpleQueue[str], folder: str) -> None:
    """Input ends when the parent does, however it dies, and even if Java is stuck."""
    for line in sys.stdin.buffer:
        requests.put(json.loads(line))
    os.chdir(Path(folder).parent)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _cause(error: BaseException) -> str:
    while isinstance(error, jpype.JException) and error.getCause() is not None:
        error = error.getCause()
    if type(error).__name__.endswith("NullPointerException"):  # how a missing parser model shows
        return "a model did not load"
    return " ".join(str(error).split())[:200]


def main(jvm: str, jar: str, folder: str) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Java prints to the descriptor, not to sys.stdout
    os.chdir(folder)  # DisSim's log and the JVM's crash reports go to the working folder
    requests: SimpleQueue[str] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(requests, folder))
    listener.start()
    try:
        jpype.startJVM(jvm, *_JVM_OPTIONS, classpath=[jar], convertStrings=True, interrupt=False)
        _copy_tagger(jar)
        rules = _Rules()
        while True:
            try:
                tree = rules.tree(requests.get())
            except jpype.JClass("java.lang.LinkageError"):  # a class or a model is missing
                raise
            except (jpype.JException, RecursionError, UnicodeError):
                tree = None
            print(json.dumps({"tree": tree}), file=replies)
    except Exception as error:
        runs = jpype.isJVMStarted() and "UnsupportedClassVersion" not in type(error).__name__
        print(json.dumps({"jar" if runs else "java": _cause(error)}), file=replies)
    finally:
        listener.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
