"""One text in each language, as several programs save it."""

from difflib import SequenceMatcher

import pytest

from naql.intake import ocr
from naql.intake.collect import list_entries, read_documents
from naql.text.analysis import analyse


def agreement(document, folder):
    [original] = read_documents([folder / f"{document.name[:2]}.txt"])
    words = (analyse(side).folded_words() for side in (original, document))
    return SequenceMatcher(None, *words, autojunk=False).ratio()


def needs_ocr(entry):
    return entry.name.endswith(("-scan.pdf", "-noactualtext.pdf"))


def test_every_file_with_a_text_layer_gives_its_text_nastaliq_too(data):
    documents = [entry.read() for entry in list_entries([data("documents")]) if not needs_ocr(entry)]
    assert {document.status for document in documents} == {"checked"}
    assert min(agreement(document, data("documents")) for document in documents) >= 0.99


@pytest.mark.skipif(not ocr.installed_languages() >= set(ocr.LANGUAGES.values()), reason="needs Tesseract")
def test_ocr_rescues_the_rest_except_for_a_nastaliq_scan(data):
    documents = [entry.read() for entry in list_entries([data("documents")]) if needs_ocr(entry)]
    good = [document for document in documents if document.status == "checked"]
    assert [document.name for document in documents if document not in good] == ["ur-nastaliq-scan.pdf"]
    assert min(agreement(document, data("documents")) for document in good) >= 0.95


def test_without_tesseract_none_of_those_passes_for_checked(data, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    documents = [entry.read() for entry in list_entries([data("documents")]) if needs_ocr(entry)]
    assert all(
        document.status != "checked" and "apt install" in document.warnings[0] for document in documents
    )


@pytest.mark.skipif("eng" not in ocr.installed_languages(), reason="needs Tesseract")
def test_a_missing_ocr_language_is_named(data, monkeypatch):
    monkeypatch.setattr(ocr, "installed_languages", lambda: frozenset({"eng"}))
    [document] = read_documents([data("documents") / "hi-scan.pdf"])
    assert document.status == "unreadable"
    assert "tesseract-ocr-hin" in document.warnings[0]
