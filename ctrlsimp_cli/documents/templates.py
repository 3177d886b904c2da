"""Hide template tags from a parser, as a site generator would have replaced them by then."""

import re
from dataclasses import dataclass

from ctrlsimp_cli.edits import Span

# ASCII is moved to a private range, which no parser takes for markup. Offsets do not change.
HIDDEN = "\U0010ff00-\U0010ff7f"
_HIDE = {code: 0x10FF00 + code for code in range(128)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}

# No tag reaches past the opening of another of its kind, which keeps the search linear.
# One that follows a backtick is only quoted, and none reaches past a fence.
_TAG = re.compile(
    r"""(?<![`\\])(?:
        (?P<setting> \A\+\+\+\s.*?^\+\+\+ | \A\s*<\?xml[^<>]*> | \{:[^{}\n]*\}
          | \{/\*(?:(?!\{/\*|\*/|```).)*?\*/\}
          | <!DOCTYPE[^<>\[]*\[(?:(?!<!DOCTYPE).)*?\]\s*> )
      | (?P<logic> \{%-?\s*(?P<name>highlight|comment|capture)\b(?:(?!\{%-?\s*(?P=name)).)*?
            end(?P=name)\s*-?%\}
          | \{\{<\s*highlight\b(?:(?!\{\{<).)*?\{\{<\s*/highlight\s*>\}\}
          | \{%(?!-?\s*include)(?:(?!\{%|```).)*?%\} | \{\{[<%\#/](?:(?!\{\{|```).)*?\}\}
          | <%(?!=)(?:(?!<%|```).)*?%> | <\?php(?:(?!<\?|```).)*?\?> )
      | (?P<value> \{\{(?:(?!\{\{|```|</|\n\s*\n).)*?\}\}+ | \{%(?:(?!\{%|```).)*?%\}
          | <[%?]=(?:(?!<[%?]|```).)*?[%?]> | \$\{[^{}`\n]*\}
          | \\begin\{(?P<environment>\w+\*?)\}(?:(?!\\begin\{(?P=environment)\}|`|\n\s*\n).)*?
            \\end\{(?P=environment)\}
          | \\[(\[](?=(?:(?!\\[][()]).){0,200}?(?:\\[a-z]|[=^]))  # TeX, not escaped brackets
            (?:(?!\\[(\[]|`|\n\s*\n).)*?\\[)\]] )
    )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Masked:
    source: str
    text: str  # the source with its tags hidden
    tags: dict[int, tuple[Span, str]]  # by offset: a "setting", "logic", or a "value" to be read


def mask(source: str) -> Masked:
    tags = {}

    def hide(match: re.Match[str]) -> str:
        tags[match.start()] = Span(*match.span()), str(match.lastgroup)
        return match[0].translate(_HIDE)

    return Masked(source, _TAG.sub(hide, source), tags)


def unmask(text: str) -> str:
    return text.translate(_SHOW)
