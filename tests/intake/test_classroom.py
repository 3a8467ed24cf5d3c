"""A lecturer's whole job: essays and sources in several formats and languages."""

import json

import pytest

import naql

TRANSLATED = ("e10", "e11", "e12", "e13")


@pytest.fixture(scope="module")
def classroom(data):
    folder = data("classroom")
    report = naql.check(folder / "essays", against=folder / "sources", template=folder / "template.txt")
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    return [(document, truth.get(document.name, {})) for document in report.documents]


def test_every_planted_passage_is_found_in_its_source(classroom):
    planted = [(document, truth) for document, truth in classroom if truth.get("src") is not None]
    assert len(planted) == 14
    for document, truth in planted:
        assert {passage.source[:4] for passage in document.passages} == {f"src{truth['src']}"}, document.name
        kind = "translation" if document.name.startswith(TRANSLATED) else "verbatim"
        words = sum(passage.words for passage in document.passages if passage.kind == kind)
        assert 0.8 < words / len(truth["passage"].split()) < 1.2, document.name


def test_only_the_quoted_essay_is_excused_and_only_the_disguised_one_flagged(classroom):
    documents = [document for document, _ in classroom]
    assert [each.name for each in documents if each.passages and not each.similarity] == [
        "e03_en_quoted.docx"
    ]
    assert [each.name for each in documents if each.disguises] == ["e04_en_homoglyph.docx"]


def test_no_clean_essay_is_accused_and_only_the_truncated_one_is_unread(classroom):
    assert [
        document.name for document, truth in classroom if truth.get("src") is None and document.similarity
    ] == []
    assert [document.name for document, _ in classroom if document.status != "checked"] == [
        "e30_truncated.pdf"
    ]
