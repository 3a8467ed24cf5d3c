import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from store.prose import essay_copying, prose, sentence, shelf, sources_of, write_files, write_lines

import naql
from naql import Document, Library, NaqlError
from naql.store import shard
from naql.store.writer import writing

EXAMPLES = Path(__file__).parents[2] / "examples"
BOOKS = shelf(40)
ESSAY = essay_copying(BOOKS[3].text[:300], BOOKS[31].text[400:800])


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "books.naql") as library:
        library.add(BOOKS, lexical=True)
        yield library


def check(document, against, **options):
    return naql.check(document, against, lexical=True, **options)


def all_bytes(library):
    return b"".join(path.read_bytes() for path in sorted(library.path.rglob("*")) if path.is_file())


def execute(library, statement):
    with closing(sqlite3.connect(library.path / "catalogue.sqlite")) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_library_gives_the_report_that_its_documents_give_loose(library):
    report = check(ESSAY, library)
    assert sources_of(report) == {"book3", "book31"}
    assert report == check(ESSAY, BOOKS) == check(ESSAY, str(library.path))


def test_neither_order_nor_batches_nor_compacting_change_a_report(tmp_path):
    books = [*BOOKS, *(replace(BOOKS[3], name=f"copy{number}") for number in range(40))]
    library = Library(tmp_path / "reversed")
    for end in range(len(books), 0, -5):
        library.add(reversed(books[end - 5 : end]))
    expected = naql.check(ESSAY, books)
    assert 1 < len(list(library.path.rglob("*.shard"))) < 16
    assert naql.check(ESSAY, library) == expected
    library.compact()
    assert len(list(library.path.rglob("*.shard"))) == 1
    assert naql.check(ESSAY, library) == expected


def test_checking_stores_nothing(library):
    before = all_bytes(library)
    check(ESSAY, library)
    assert all_bytes(library) == before


def test_adding_again_skips_unchanged_files_and_replaces_changed_ones(tmp_path):
    library, folder = Library(tmp_path / "library"), write_files(tmp_path / "books", BOOKS)
    library.add(folder, lexical=True)
    write_files(folder, [Document("book3", prose("new")), Document("late", prose("late"))])
    added = library.add(folder, lexical=True)
    assert (added.added, added.replaced, len(added.unchanged)) == (("late.txt",), ("book3.txt",), 39)
    assert sources_of(check(ESSAY, library)) == {"book31.txt"}
    assert sources_of(check(Document("essay", prose("new")), library)) == {"book3.txt"}
    assert BOOKS[3].text[:40].encode() not in all_bytes(library)


def test_another_years_file_of_the_same_name_replaces_nothing(tmp_path):
    library = Library(tmp_path / "library")
    for year in ("2025", "2026", "2026"):
        library.add(write_files(tmp_path / year, [Document("essay", prose(year))]), lexical=True)
    assert [held.name for held in library.list()] == ["2026/essay.txt", "essay.txt"]
    assert library.document("essay.txt").text == prose("2025")


def test_a_moved_archive_is_still_the_same_documents(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_files(tmp_path / "old", BOOKS[:2]), lexical=True)
    moved = shutil.move(tmp_path / "old", tmp_path / "new")
    assert len(library.add(moved, lexical=True).unchanged) == 2
    assert library.add(write_files(moved, [Document("book0", prose("new"))]), lexical=True).replaced == (
        "book0.txt",
    )


def test_a_file_that_can_no_longer_be_read_keeps_its_last_good_version(tmp_path):
    library, folder = Library(tmp_path / "library"), write_files(tmp_path / "books", BOOKS[:2])
    library.add(folder, lexical=True)
    (folder / "book0.txt").write_bytes(b"")
    assert library.add(folder, lexical=True).unread == ("book0.txt",)
    assert library.document("book0.txt").text == BOOKS[0].text


def test_a_library_inside_the_folder_that_is_added_is_not_added_to_itself(tmp_path):
    added = Library(write_files(tmp_path, BOOKS[:2]) / "library").add(tmp_path, lexical=True)
    assert (added.added, added.unread) == (("book0.txt", "book1.txt"), ())


def test_a_document_keeps_its_labels_and_can_be_searched_for(library):
    library.add(
        Document("thesis", "Über die Wasserleitungen im Wallis.", title="Suonen", author="A. Muster"),
        collection="2026",
        lexical=True,
    )
    (held,) = library.list("ÜBER DIE")
    assert (held.name, held.title, held.author, held.collection, held.words) == (
        "thesis",
        "Suonen",
        "A. Muster",
        "2026",
        5,
    )
    assert library.list("muster") == library.list(collection="2026") == library.list(offset=40) == [held]
    assert (library.count("%"), len(library), library.collections()) == (0, 41, ["2026"])


def test_a_source_that_was_partly_read_is_named_in_every_check(library):
    library.add(
        Document("scan", prose("scan"), status="partly-read", warnings=("page 2 is blank",)), lexical=True
    )
    report = check(ESSAY, library)
    assert report.unread_sources == ("scan",)
    assert "page 2 is blank" in report.warnings[-1]


def test_a_file_in_the_library_does_not_match_itself_but_its_twin_does(library, tmp_path):
    ours, theirs = (
        write_files(tmp_path / who, [Document("essay", prose("same"))]) / "essay.txt" for who in "ab"
    )
    library.add(ours, lexical=True)
    (own,), (twin,) = check(ours, library).documents, check(theirs, library).documents
    assert (own.similarity, own.left_out) == (0, ("essay.txt",))
    assert (twin.similarity, twin.sources[0].name) == (1, "books.naql/essay.txt")


def test_a_resubmitted_draft_matches_everyone_but_its_author(library, tmp_path):
    drafts = [Document(f"draft{number}", prose("draft"), author="Sara  KHAN") for number in range(50)]
    library.add(write_lines(tmp_path / "drafts.jsonl", drafts), lexical=True)
    final = essay_copying(prose("draft"), BOOKS[5].text)
    report = check(final, library, author="sara khan")
    assert (sources_of(report), len(report.documents[0].left_out)) == ({"book5"}, 50)
    assert len(sources_of(check(final, library, author="Someone Else"))) == 2


def test_of_several_sources_the_best_has_the_share_and_the_others_are_listed(library):
    library.add(Document("excerpt", BOOKS[9].text[:800]), lexical=True)
    (passage,) = check(essay_copying(BOOKS[9].text), library).documents[0].passages
    assert (passage.source, passage.also_in) == ("book9", ("excerpt",))


@settings(max_examples=8)
@given(st.lists(st.integers(1, 30), min_size=2, max_size=60), st.randoms())
def test_removed_text_is_in_no_file_of_the_library(tmp_path_factory, lengths, chance):
    documents = [Document(f"d{number}", prose(number, length)) for number, length in enumerate(lengths)]
    library = Library(tmp_path_factory.mktemp("library"))
    library.add(documents, lexical=True)
    chance.shuffle(documents)
    half = len(documents) // 2
    for document in documents[:half]:
        library.remove(document.name)
    content = all_bytes(library)
    pieces = [
        [each.text[at : at + 40].encode() for at in range(0, len(each.text) - 40, 20)] for each in documents
    ]
    assert not any(piece in content for of_one in pieces[:half] for piece in of_one)
    assert all(any(piece in content for piece in of_one) for of_one in pieces[half:])


def test_removing_erases_what_a_published_method_kept(library):
    check(ESSAY, library, method="tfidf")
    assert list(library.path.glob("kept/*"))
    library.remove("book3")
    assert not list(library.path.glob("kept/*"))
    assert sources_of(check(ESSAY, library)) == {"book31"}


def test_a_mistyped_name_removes_nothing(library):
    with pytest.raises(NaqlError, match="boook4"):
        library.remove("book3", "boook4")
    assert len(library) == 40


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"\xff" * path.stat().st_size),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_shard_is_rebuilt_by_whichever_command_meets_it(library, damage):
    expected = check(ESSAY, library)
    damage(next(library.path.rglob("*.shard")))
    with writing(library.path):
        assert check(ESSAY, library) == expected
    assert len(library.verify()) == 1
    damage(next(library.path.rglob("*.shard")))
    assert check(ESSAY, library) == expected
    assert library.verify() == []
    damage(next(library.path.rglob("*.shard")))
    library.remove("book0")
    assert (check(ESSAY, library), library.verify()) == (expected, [])


@pytest.mark.parametrize("stamp", ["word_stamp", "model_stamp"])
def test_shards_of_another_folding_or_model_are_rebuilt(library, stamp):
    execute(library, f"UPDATE shards SET {stamp} = 'other'")
    assert sources_of(naql.check(ESSAY, library)) == {"book3", "book31"}
    assert execute(library, "SELECT word_stamp, model_stamp FROM shards") == [
        (shard.WORD_STAMP, shard.model_stamp())
    ]


def test_a_lexical_library_gains_its_vectors_and_finds_a_translation(library):
    library.add(EXAMPLES / "sources", lexical=True)
    assert sources_of(naql.check(EXAMPLES / "essays" / "translated-from-urdu.txt", library)) == {
        "karez-ur.txt"
    }


def test_a_check_follows_a_writer_that_replaces_its_shards(library, monkeypatch):
    opened = naql.store.collection.open_shard

    def after_a_removal(*arguments):
        if "book0" in library:
            library.remove("book0")
        return opened(*arguments)

    monkeypatch.setattr("naql.store.collection.open_shard", after_a_removal)
    assert sources_of(check(ESSAY, library)) == {"book3", "book31"}
    assert "book0" not in library


def test_verify_notices_text_that_has_rotted(library):
    execute(library, "UPDATE texts SET text = replace(text, 'a', 'b') WHERE id = 1")
    with pytest.raises(NaqlError, match="text of book0 is not what was stored"):
        library.verify()


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"not a database" * 99, "damaged")])
def test_a_ruined_catalogue_is_named_and_left_alone(library, content, cause):
    (library.path / "catalogue.sqlite").write_bytes(content)
    before = all_bytes(library)
    with pytest.raises(NaqlError, match=f"catalogue is {cause}.*backup"):
        Library(library.path)
    assert all_bytes(library) == before


def test_a_library_from_a_newer_naql_is_refused(library):
    execute(library, "PRAGMA user_version = 2")
    with pytest.raises(NaqlError, match="newer naql"):
        check(ESSAY, library.path)


def test_a_folder_of_the_users_files_never_becomes_a_library(tmp_path):
    with pytest.raises(NaqlError, match="holds other files"):
        Library(write_files(tmp_path, BOOKS[:1]))
    assert [path.name for path in tmp_path.iterdir()] == ["book0.txt"]


def test_an_empty_library_is_no_clean_bill(tmp_path):
    with pytest.raises(NaqlError, match="library is empty"):
        check(Document("essay", sentence(1)), Library(tmp_path))
