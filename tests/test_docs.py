"""The manual must name every option, and link only to what exists."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from ctrlsimp_cli.cli.simplify import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("[de]*/README.md")]


def test_the_option_reference_has_the_commands_options_and_no_others():
    real = {name for p in get_command(app).params for name in (*p.opts, *p.secondary_opts)}
    rows = re.findall(r"^\| (`-.*?) \|", (ROOT / "docs/usage.md").read_text("utf-8"), re.MULTILINE)
    listed = set(re.findall(r"`(-[\w-]+)", " ".join(rows)))
    assert listed == {name for name in real if name.startswith("-")} | {"-h", "--help"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in (heading.lower().replace(" ", "-") for heading in headings)
