"""Turn DisSim's tokens back into text by finding them in the source."""

import re
import unicodedata
from dataclasses import dataclass

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"``": '"', "''": '"', "`": "'", "&amp;": "&"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_CUT_WORD = re.compile(r"\b(?:can not|gon na|wan na|got ta)\b", re.IGNORECASE)
# What tokenisers rewrite, folded to one spelling on both sides.
_FOLDS = str.maketrans({"–": "--", "—": "--", "⁄": "/"} | dict.fromkeys("“”«»„", '"'))
_FOLDS |= str.maketrans(dict.fromkeys("‘’`", "'") | dict.fromkeys("‐‑", "-"))

_WORD = re.compile(r"[^\W\d_]+")
_LEANS_LEFT = re.compile(r"[,;:!?%)\]}”»…]|\.(?!\w)|(?:n['’]t|['’](?:s|d|m|ll|re|ve)?)(?!\w)")
_OPENERS = tuple("([{“‘«$£€")
_TWO_WAY = "\"'-/"  # only the source shows which way these lean
_PAIRS = (("(", ")"), ("[", "]"), ("“", "”"))
_STOP = re.compile(r"""[.!?…]["”’')\]]*$""")


@dataclass(frozen=True)
class _Run:
    """Consecutive tokens that are consecutive in the source too, or one token of DisSim's own."""

    text: str
    leans_left: bool
    leans_right: bool


class Source:
    def __init__(self, sentence: str) -> None:
        self._text = sentence
        folds = [_fold(character) for character in sentence]
        self._folded = "".join(folds)
        # For each character of _folded, its index in the sentence.
        self._origins = [index for index, fold in enumerate(folds) for _ in fold]

    def detokenise(self, tokenised: str) -> str:
        """A sentence with a capital and a final stop, or "" if there is no word in it."""
        tokenised = _CUT_WORD.sub(lambda match: self._mend(match[0]), tokenised)
        tokens = _ESCAPE.sub(lambda match: _ESCAPES[match[0]], tokenised).split()
        text, is_open = "", True
        for run in self._runs(tokens):
            text += run.text if is_open or run.leans_left else f" {run.text}"
            is_open = run.leans_right
        return _finish(text)

    def _mend(self, cut: str) -> str:
        return cut if cut.lower() in self._text.lower() else cut.replace(" ", "")

    def _runs(self, tokens: list[str]) -> list[_Run]:
        runs, position = [], 0
        while tokens:
            count, start, end = self._longest(tokens, position)
            if count:
                runs.append(self._copy(start, end, tokens[0]))
                position = end
            else:
                own = tokens[0]
                runs.append(_Run(own, bool(_LEANS_LEFT.match(own)), own.endswith(_OPENERS)))
            tokens = tokens[count or 1 :]
        return runs

    def _longest(self, tokens: list[str], position: int) -> tuple[int, int, int]:
        """How many leading tokens the source has in a row, and where: past `position` if any."""
        best, wanted = (0, 0, 0), ""
        for count, token in enumerate(tokens, 1):
            wanted += "".join(map(_fold, token))
            if not wanted or wanted not in self._folded:
                break
            words = sum(map(str.isalpha, tokens[:count]))  # so that "is land" is not "island"
            spans = self._find(wanted)
            if spans := [s for s in spans if len(_WORD.findall(self._text, *s)) >= words]:
                best = (count, *min(spans, key=lambda span: span[0] < position))
        return best

    def _find(self, wanted: str) -> list[tuple[int, int]]:
        spans = []
        index = self._folded.find(wanted)
        while index >= 0:
            start, end = self._origins[index], self._origins[index + len(wanted) - 1] + 1
            is_exact = "".join(map(_fold, self._text[start:end])) == wanted  # not half of "—"
            if is_exact and not self._is_inside_word(start) and not self._is_inside_word(end):
                spans.append((start, end))
            index = self._folded.find(wanted, index + 1)
        return spans

    def _is_inside_word(self, index: int) -> bool:
        return 0 < index < len(self._text) and self._text[index - 1 : index + 1].isalnum()

    def _copy(self, start: int, end: int, first_token: str) -> _Run:
        text = self._text[start:end]
        before, after = self._text[:start][-1:], self._text[end : end + 1]
        # DisSim lowers a first word that it moves, be it "The" or "NASA".
        if first_token.islower() and re.match(r"(?!I\b)\w[^\W\dA-Z_]*\b", text):
            text = text[0].lower() + text[1:]
        if text[0] in _TWO_WAY:
            leans_left = bool(before.strip()) and not before.endswith((*_OPENERS, "—"))
        else:
            leans_left = bool(_LEANS_LEFT.match(text))
        leans_right = after.isalnum() if text[-1] in _TWO_WAY else text.endswith(_OPENERS)
        return _Run(text, leans_left, leans_right)


def _fold(character: str) -> str:
    letters = unicodedata.normalize("NFKD", character).translate(_FOLDS).casefold()
    return "".join(c for c in letters if not c.isspace() and unicodedata.category(c) != "Cf")


def _finish(text: str) -> str:
    if not any(map(str.isalnum, text)):
        return ""
    text = _without_orphans(text).lstrip(" ,;:–—")
    text = re.sub(r"[,;:]\s*(?=[,;]|\.(?![\w.]))", "", text)
    # DisSim adds a stop to every piece, even after "a.m." or a quotation that has its own.
    if text.endswith(".") and not text.endswith("..."):
        text = text[:-1]
    text = text.rstrip(" ,;:–—-")
    if not _STOP.search(text):
        text = re.sub(r""",(["”’'])$""", r".\1", text)
    if not _STOP.search(text):
        text += "."
    return re.sub(r"^(\W*)(\w+)", lambda match: match[1] + _capitalise(match[2]), text)


def _capitalise(word: str) -> str:
    return word[0].upper() + word[1:] if word.islower() else word  # "eBay" stays


def _without_orphans(text: str) -> str:
    """A split inside brackets or a quotation leaves one mark of the pair in each piece."""
    for opening, closing in _PAIRS:
        if opening not in text:
            text = re.sub(rf"(?<!\b\w){re.escape(closing)}", "", text)  # "a)" numbers an item
        elif closing not in text:
            text = text.replace(opening, "")
    if text.count('"') == 1:
        text = re.sub(r'(?<!\d)"', "", text)
    return text.strip()
