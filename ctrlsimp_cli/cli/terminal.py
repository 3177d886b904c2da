"""A conversation with the person at the terminal, even when the text comes and goes by pipes."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from prompt_toolkit import PromptSession
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from rich.console import Console
from rich.text import Text

from ctrlsimp_cli.errors import UsageError

_KEYBOARD, _SCREEN = ("CONIN$", "CONOUT$") if sys.platform == "win32" else ("/dev/tty",) * 2


class Terminal:
    """Ctrl-D and a terminal that has closed raise EOFError."""

    def __init__(self, keyboard: TextIO, screen: TextIO) -> None:
        self._console = Console(file=screen, highlight=False)
        self._input, self._output = create_input(keyboard), create_output(screen)
        if isinstance(self._output, Vt100_Output):
            self._output.enable_cpr = False  # it would warn where no cursor position comes back

    def show(self, *lines: Text) -> None:
        self._console.print(*lines, sep="\n")

    def key(self, prompt: str, keys: str) -> str:
        """Wait for one of `keys`. Others, Enter and pasted text do nothing."""
        bindings = KeyBindings()

        @bindings.add(Keys.Any)
        @bindings.add(Keys.Enter)
        @bindings.add(Keys.BracketedPaste)
        def _(event: KeyPressEvent) -> None:
            if event.key_sequence[0].key in set(keys):
                event.current_buffer.insert_text(event.data)
                event.app.exit(result=event.data)

        return self._session(bindings).prompt(prompt).strip()[:1]

    def edit(self, text: str, cursor: int) -> str | None:
        """The text as the person left it, on one line, or None if they pressed Ctrl-C."""
        try:
            line = self._session(None).prompt("> ", default=Document(text, cursor))
        except KeyboardInterrupt:
            return None
        return " ".join(line.splitlines()).strip()

    def _session(self, bindings: KeyBindings | None) -> PromptSession[str]:
        return PromptSession(input=self._input, output=self._output, key_bindings=bindings)


@contextmanager
def opened_terminal() -> Iterator[Terminal]:
    if sys.platform == "win32" and not sys.stdout.isatty():  # prompt_toolkit draws there
        raise UsageError("On Windows, --review needs standard output. Write the result with -o.")
    with ExitStack() as stack:
        try:
            keyboard, screen = (
                stream if stream and stream.isatty() else stack.enter_context(Path(name).open(mode))
                for stream, name, mode in ((sys.stdin, _KEYBOARD, "r"), (sys.stderr, _SCREEN, "w"))
            )
        except OSError:
            raise UsageError(
                "--review needs a terminal. Without one, use --diff or --report NAME.html."
            ) from None
        yield Terminal(keyboard, screen)  # type: ignore[arg-type]
