"""Files from Word, LibreOffice, Google Docs and Pages, and LibreOffice's reading of ours."""

import random
import re
import shutil
import subprocess

import pytest
from docx_builder import MAIN, check_round_trip, random_edits, rewritten, unpack
from lxml import etree
from test_docx_new import OUTLINE

from ctrlsimp_cli.documents.docx import DocxDocument, new_docx


@pytest.fixture
def samples(shared):
    found = {path.stem: path.read_bytes() for path in sorted(shared("documents/docx").iterdir())}
    assert found
    return found


def edited(data):
    chance = random.Random(0)
    blocks = DocxDocument(data, "").blocks
    return check_round_trip(data, [random_edits(block, chance) for block in blocks])


def test_without_edits_every_sample_comes_back(samples):
    for name, data in samples.items():
        document = DocxDocument(data, name, track_changes=True)
        assert document.write([[]] * len(document.blocks)).data == data


@pytest.mark.parametrize("large", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_accepting_gives_the_clean_file_and_rejecting_the_source(samples, large):
    chosen = [data for data in samples.values() if (len(data) > 300_000) == large]
    assert sum(edited(data)[0] != data for data in chosen) > len(chosen) / 2


def test_the_prose_of_real_documents_reaches_the_simplifier(samples):
    """Sentences are counted in the bare XML, headings and all, so the share is a lower bound."""
    for name in (name for name in samples if name.startswith("real-")):
        blocks = DocxDocument(samples[name], name).blocks
        offered = " ".join(word for block in blocks for word in block.text.split())
        sentences = [
            " ".join(sentence.split())
            for paragraph in etree.fromstring(unpack(samples[name])[MAIN]).iter("{*}p")
            for sentence in re.findall(
                r"[A-Z][^.!?\n]{25,}[.!?]",
                "".join(e.text or "\n" for e in paragraph.iter("{*}t", "{*}br", "{*}tab")),
            )
        ]
        reached = sum(sentence in offered for sentence in sentences)
        print(name, reached, len(sentences))
        assert reached >= 0.9 * len(sentences) > 0, name
        assert sum(span.length for b in blocks for span in b.protected) < 0.05 * len(offered), name


@pytest.fixture
def convert(tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed (Debian: libreoffice-writer)")

    def to(form, files):
        for name, data in files.items():
            (tmp_path / f"{name}.docx").write_bytes(data)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", form]
        names = [f"{name}.docx" for name in files]
        subprocess.run(
            [*command, *names], cwd=tmp_path, check=True, capture_output=True, timeout=900
        )
        suffix = form.partition(":")[0]
        return {name: (tmp_path / f"{name}.{suffix}").read_bytes() for name in files}

    return to


@pytest.mark.slow
def test_libreoffice_opens_every_edited_sample(samples, convert):
    files = {}
    for name, data in samples.items():
        clean, tracked = edited(data)
        if clean != data:
            files |= {f"{name}-clean": clean, f"{name}-tracked": tracked}
    for name, text in convert("txt:Text (encoded):UTF8", files).items():
        assert text.strip(), name
        if name.startswith("real-"):
            assert "<&>" in text.decode(), name


@pytest.mark.slow
def test_libreoffice_sees_our_lists_and_revisions(convert):
    tracked = rewritten(new_docx(OUTLINE), ("prior to", "before"), track=True)
    root = etree.fromstring(convert("fodt", {"tracked": tracked})["tracked"])
    assert [e.text for e in root.iterfind(".//{*}change-info/{*}creator")] == ["ctrlsimp"] * 6
    assert len(root.findall(".//{*}insertion")) == len(root.findall(".//{*}deletion")) == 3
    text = convert("txt:Text (encoded):UTF8", {"new": new_docx(OUTLINE)})["new"].decode()
    labels = re.findall(r"(?m)^ +(\S+[.)]) ", text)
    assert labels == ["1.", "(a)", "(b)", "2.", "(a)", "1.", "7."]
