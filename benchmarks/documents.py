"""Time reading and writing a Word file against simplifying it, and at ten times its size.

    python benchmarks/documents.py FILE.docx [--device cpu] [--threads N]

The edits are the simplifier's own, written as tracked changes. The large file repeats the body,
and its edits. Needs an idle machine.
"""

import argparse
import time
from copy import deepcopy
from pathlib import Path
from statistics import median

from lxml import etree

from ctrlsimp_cli import Simplifier
from ctrlsimp_cli.documents.docx import DocxDocument
from ctrlsimp_cli.documents.docx.markup import child, children, name
from ctrlsimp_cli.documents.docx.package import Package
from ctrlsimp_cli.edits import Block, Edit
from ctrlsimp_cli.pipeline.results import block_edits

SCALE = 10
ROUNDS = 3


def enlarged(data: bytes) -> bytes:
    package = Package(data, "the sample")
    root = package.parse(package.main)
    content = [element for element in children(child(root, "body")) if name(element) != "sectPr"]
    for element in content * (SCALE - 1):
        content[0].addprevious(deepcopy(element))
    return package.with_parts({package.main: etree.tostring(root)})


def read_and_write(data: bytes, edits: dict[Block, list[Edit]]) -> float:
    seconds = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        document = DocxDocument(data, "the sample", track_changes=True)
        document.write([edits[block] for block in document.blocks])
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()

    data = arguments.file.read_bytes()
    blocks = DocxDocument(data, arguments.file.name).blocks
    simplifier = Simplifier(device=arguments.device, threads=arguments.threads)
    simplifier.load()
    started = time.perf_counter()
    results = [block_edits(block) for block in simplifier.simplify_blocks(blocks)]
    simplifying = time.perf_counter() - started

    edits = dict(zip(blocks, results, strict=True))
    once, larger = read_and_write(data, edits), read_and_write(enlarged(data), edits)
    words = sum(len(block.text.split()) for block in blocks)
    print(f"{words:,} words of prose, {sum(map(len, results)):,} edits; {simplifier.describe()}")
    print(f"simplifying          {simplifying:7.2f} s")
    print(f"reading and writing  {once:7.2f} s  {once / simplifying:.1%} of simplifying")
    print(f"at {SCALE} times the size {larger:7.2f} s  {larger / once:.1f} times as long")


if __name__ == "__main__":
    main()
