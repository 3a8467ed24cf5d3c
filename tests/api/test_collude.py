from dataclasses import replace
from pathlib import Path

import pytest
from store.prose import essay_copying, prose, shelf

import naql
from naql import Document, Library, NaqlError

EXAMPLES = Path(__file__).parents[2] / "examples"
SHARED, READING, TEMPLATE = prose("shared", 4), prose("reading", 4), prose("template", 4)


@pytest.fixture(params=[2, 40], ids=["a seminar", "a class that needs the index"])
def honest(request):
    return shelf(request.param, prefix="honest")


def collude(documents, **options):
    return naql.collude(documents, lexical=True, **options)


def students(*passages, names="ab"):
    return [essay_copying(*passages, name=name) for name in names]


def test_each_of_a_pair_shows_the_same_match_whatever_the_order(honest):
    documents = [*students(SHARED), *honest]
    report = collude(documents)
    (ours,), (theirs,) = (each.passages for each in report.documents[:2])
    assert (ours.source, ours.text, theirs.source) == ("b", SHARED, "a")
    assert (ours.span, ours.source_span) == (theirs.source_span, theirs.span)
    assert report.groups == (("a", "b"),)
    assert collude(documents[::-1]).documents == report.documents[::-1]


def test_a_chain_of_sharing_makes_one_group(honest):
    other = prose("other", 4)
    documents = [
        *students(SHARED, names="a"),
        *students(SHARED, other, names="b"),
        *students(other, names="c"),
    ]
    report = collude([*documents, *students(READING, names="xy"), *honest])
    assert report.groups == (("a", "b", "c"), ("x", "y"))


def test_forty_who_share_a_text_are_one_group():
    names = sorted(f"student{number}" for number in range(40))
    report = collude(students(SHARED, names=names))
    assert report.groups == (tuple(names),)
    assert all(each.similarity > 0.3 for each in report.documents)


def test_the_template_joins_nobody_and_hides_nothing(honest):
    given = [replace(each, text=f"{TEMPLATE}\n\n{each.text}") for each in (*students(SHARED), *honest)]
    report = collude(given, template=Document("assignment", TEMPLATE))
    assert report.groups == (("a", "b"),)
    assert not any(each.similarity for each in report.documents[2:])


def test_only_what_both_took_from_a_source_is_set_aside(honest):
    documents = [*students(f"{READING} {SHARED}"), *students(READING, names="c"), *honest]
    report = collude(documents, against=Document("reading", READING))
    assert [[passage.text for passage in each.passages] for each in report.documents[:3]] == [
        [SHARED],
        [SHARED],
        [],
    ]
    assert report.groups == (("a", "b"),)
    assert "reading was set aside" in report.documents[2].warnings[-1]


def test_a_library_that_holds_the_class_excuses_nobody(tmp_path):
    library = Library(tmp_path)
    library.add(students(SHARED), lexical=True)
    assert collude(students(SHARED), against=library).groups == (("a", "b"),)


def test_quoting_the_same_lines_joins_nobody():
    assert collude(students(f"As Khan (2020) writes: “{SHARED}”")).groups == ()


def test_two_drafts_by_one_author_are_no_group():
    report = collude([replace(each, author="Sara") for each in students(SHARED)])
    assert (report.groups, report.documents[0].left_out) == ((), ("b",))


def test_identical_files_of_one_name_are_two_documents():
    report = collude([Document("essay", SHARED), Document("essay", SHARED)])
    assert [each.similarity for each in report.documents] == [1, 1]


def test_a_translation_joins_two_essays(honest):
    pair = EXAMPLES / "essays" / "translated-from-urdu.txt", EXAMPLES / "sources" / "karez-ur.txt"
    report = naql.collude([*pair, *honest])
    assert report.groups == (("karez-ur.txt", "translated-from-urdu.txt"),)
    assert [each.passages[0].kind for each in report.documents[:2]] == ["translation"] * 2


def test_one_document_cannot_collude():
    with pytest.raises(NaqlError, match="at least two"):
        collude(students(SHARED, names="a"))
