"""Time reading and writing awkward text, Markdown and HTML, and again at ten times the size.

python benchmarks/scaling.py
"""

import re
import time
from io import BytesIO

from ctrlsimp_cli import Edit, Span
from ctrlsimp_cli.documents.formats import load_stream, open_document, parse_format

UNITS = [
    ("md", "Pay *it* prior to [noon](a).\n\n"),
    ("md", "Pay *it* prior to [noon](a).\n"),
    ("md", "prior to ~~~ a\n\n"),  # each edit opens a fence
    ("md", "prior to {{ {% <% \\( $a <a [b "),
    ("html", "<p>Pay <b>it</b> prior to <a href=a>noon</a>."),
    ("html", "Pay <a name=a><i>it</i> prior to <img> "),
    ("html", "<p>prior to it <!-- <a {{ "),
    ("txt", "Pay it prior to noon, as the lease says that you\n"),
]


def seconds(kind: str, text: str) -> float:
    started = time.process_time()
    source = load_stream(BytesIO(text.encode()), kind, parse_format(kind))
    document = open_document(source, source.format)
    found = (re.finditer("prior to ", block.text) for block in document.blocks)
    document.write([[Edit(Span(*match.span())) for match in matches] for matches in found])
    return time.process_time() - started


if __name__ == "__main__":
    for kind, unit in UNITS:
        seconds(kind, unit)  # imports the reader
        small, large = (seconds(kind, unit * count) for count in (1000, 10_000))
        print(f"{kind:<5}{unit!r:<56}{large:6.2f} s  {large / small:5.1f} times as long")
