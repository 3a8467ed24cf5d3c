import random
from pathlib import Path

import pytest
from store.prose import essay_copying, prose, sentence, shelf

import naql
from naql import Document
from naql.core.workers import workers
from naql.detect.excerpts import excerpt, sections
from naql.detect.retrieve import Query, prepare_retrieval, retrieve
from naql.intake.collect import read_documents
from naql.store.collection import Loose
from naql.text.analysis import analyse

EXAMPLES = Path(__file__).parents[2] / "examples"
BOOKS = shelf(200, sentences=30)


def leads(document, sources, lexical=True, left_out=()):
    collections = [Loose(sources)]
    with workers() as pool:
        prepare_retrieval(collections, lexical, pool)
    return retrieve(Query(analyse(document), lexical), collections, [set(left_out)])[0]


def candidates(*arguments, **options):
    return set(leads(*arguments, **options))


def test_one_sentence_of_a_long_document_finds_its_place_in_a_long_book():
    copied = sentence("copied", 12)
    book = Document("long", f"{prose('before', 2000)} {copied} {prose('after', 2000)}")
    essay = Document("essay", f"{prose('opening', 100)} {copied} {prose('close', 100)}")
    found = leads(essay, [*BOOKS, book])
    assert copied in excerpt(book, found["long"].offsets).text
    assert len(excerpt(book, found["long"].offsets).text) < len(book.text) / 20
    assert len(found) < 40


def shuffled(words):
    return random.Random(1).sample(words, len(words))


def spun(words):
    return ["thing" if place % 3 == 1 else word for place, word in enumerate(words)]


@pytest.mark.parametrize("disguise", [shuffled, spun])
def test_words_alone_retrieve_disguised_text(disguise):
    assert "book7" in candidates(essay_copying(" ".join(disguise(BOOKS[7].text.split()[100:140]))), BOOKS)


@pytest.mark.parametrize(
    "copied",
    [
        "It is not what we do for them but what they do for us, and if it was not so we would be out of it.",
        "古老的石桥被洪水冲走以后，村民们在上游用更结实的材料重新修建了一座新桥，并且在两岸种下了许多柳树。",
    ],
    ids=["only stop words", "no spaces"],
)
def test_text_without_telling_words_is_retrieved(copied):
    assert "source" in candidates(Document("essay", copied), [*BOOKS, Document("source", copied)])


def test_meaning_retrieves_the_sources_of_translations():
    sources = [*BOOKS, *read_documents([EXAMPLES / "sources"])]
    (essay,) = read_documents([EXAMPLES / "essays" / "translated-from-five-languages.docx"])
    wanted = {
        "johad-hi.txt",
        "floating-gardens-bn.txt",
        "yakhchal-fa.txt",
        "suonen-de.txt",
        "atrapanieblas-es.txt",
    }
    assert wanted <= candidates(essay, sources, lexical=False)
    assert not wanted & candidates(essay, sources, lexical=True)


def test_many_copies_of_a_source_do_not_hide_each_other_from_a_translation():
    (essay,) = read_documents([EXAMPLES / "essays" / "translated-from-urdu.txt"])
    copies = [
        Document(f"copy{n}", (EXAMPLES / "sources" / "karez-ur.txt").read_text("utf-8")) for n in range(40)
    ]
    assert candidates(essay, [*BOOKS, *copies], lexical=False) & {copy.name for copy in copies}


def test_a_sentence_in_ten_thousand_sources_brings_few_of_them_and_hides_no_other():
    common = sentence("common")
    sources = [Document(f"form{number}", common) for number in range(10_000)]
    found = candidates(essay_copying(f"{common} {BOOKS[3].text[:200]}"), [*sources, *BOOKS])
    assert "book3" in found
    assert 1 < len(found) < 100


def test_sources_that_are_left_out_take_no_place_from_the_others():
    text = prose("thesis")
    drafts = [Document(f"draft{number}", text) for number in range(100)]
    other = Document("other", text[:150])
    assert candidates(Document("essay", text), [*drafts, other], left_out=[d.name for d in drafts]) == {
        "other"
    }


def test_every_source_of_a_small_collection_is_tried():
    assert candidates(Document("essay", "Nothing in common."), BOOKS[:20]) == {
        book.name for book in BOOKS[:20]
    }


def test_a_translation_deep_in_a_thesis_is_found_through_the_index_as_against_its_source_alone():
    essay, source = read_documents(
        [EXAMPLES / "essays" / "translated-from-urdu.txt", EXAMPLES / "sources" / "karez-ur.txt"]
    )
    thesis = Document("thesis", f"{prose('before', 400)}\n\n{essay.text}\n\n{prose('after', 400)}")
    (section,) = sections(analyse(thesis), leads(thesis, [*BOOKS, source], lexical=False)[source.name].places)
    assert section.length < 60
    alone = naql.check(thesis, source).documents[0].passages
    assert [passage.kind for passage in alone] == ["translation"]
    assert naql.check(thesis, [*BOOKS, source]).documents[0].passages == alone
