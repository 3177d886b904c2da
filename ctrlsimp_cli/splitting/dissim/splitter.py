"""Send sentences to DisSim, and outlive its failures."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.splitting.dissim.child import Child
from ctrlsimp_cli.splitting.dissim.installation import JAR_CURE, JAVA_CURE, find_jar, find_jvm
from ctrlsimp_cli.splitting.dissim.tree import Node, Selection, select

_START_SECONDS = 120.0
_SENTENCE_SECONDS = 60.0  # it parses again after each split, so a long sentence can take 20
# DisSim loads each model on first use. This needs the parser, the tagger and the name finder.
_PROBE = "Ann Lee, the mayor, said that the bridge opened in 1990, but few people use it."


class DisSim:
    """The JVM starts with the first sentence, and again after a hang, a crash or `close`."""

    def __init__(self, jar: str | Path | None) -> None:
        self._jar = find_jar(jar)
        self._jvm = find_jvm()
        self._child: Child | None = None
        self._lock = Lock()  # replies are matched to sentences by their order alone

    def selections(self, sentences: Sequence[str]) -> list[list[Selection]]:
        """A list for each sentence, empty if DisSim fails on it, hangs or does not split it."""
        trees = map(self._tree, sentences)
        return [select(tree, s) if tree else [] for s, tree in zip(sentences, trees, strict=True)]

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _tree(self, sentence: str) -> Node | None:
        if not sentence.strip():
            return None
        with self._lock:
            if not (self._child and self._child.is_open):
                self._start()
            return self._ask(sentence, _SENTENCE_SECONDS)

    def _start(self) -> None:
        try:
            self._child = Child(self._jvm, self._jar)
        except OSError as error:
            raise ModelError(
                f"Cannot start a process for DisSim ({error}). Check that TMPDIR is writable."
            ) from error
        if self._ask(_PROBE, _START_SECONDS):
            return
        if self._child.is_open:
            raise self._broken("it fails on a simple sentence")
        raise ModelError(f"{self._jvm}: this Java crashed or hung as DisSim started. {JAVA_CURE}")

    def _ask(self, sentence: str, seconds: float) -> Node | None:
        assert self._child is not None
        match self._child.ask(" ".join(sentence.split()), seconds):
            case {"tree": dict(tree)}:
                return Node.from_json(tree)
            case {"jar": str(cause)}:
                raise self._broken(cause)
            case {"java": str(cause)}:
                self.close()
                raise ModelError(f"{self._jvm}: this Java cannot run DisSim ({cause}). {JAVA_CURE}")
        return None

    def _broken(self, cause: str) -> ModelError:
        self.close()
        return ModelError(
            f"{self._jar}: not a complete DisSim with CoreNLP and its models ({cause}). {JAR_CURE}"
        )
