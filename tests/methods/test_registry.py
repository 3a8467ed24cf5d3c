import json

import pytest
from methods.invented import words

import naql
from naql.cli.main import main
from naql.core.errors import InputError
from naql.lab.pan.files import DETECTION, read_folder

PUBLISHED = ["vsm", "tfidf", "translate"]
FIRST, SECOND = f"{words(0, 50)}.", f"{words(1000, 25)}."
ESSAY = f"{FIRST} {words(2000, 25)}. {SECOND}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"susp/essay.txt": ESSAY, "src/first.txt": FIRST, "src/second.txt": SECOND}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("method", PUBLISHED)
def test_check_gives_shares_that_add_up_and_the_options_used(folder, capsys, method):
    call = ["check", "susp", "--against", "src", "--method", method, "--option", "threshold=0.6"]
    assert main([*call, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (document,) = report["documents"]
    assert [(source["name"], source["share"]) for source in document["sources"]] == [
        ("first.txt", 0.5),
        ("second.txt", 0.25),
    ]
    assert document["similarity"] == 0.75
    assert (report["settings"]["method"], report["settings"]["options"]["threshold"]) == (method, "0.6")


@pytest.mark.parametrize("method", PUBLISHED)
def test_pan_align_finds_the_same(folder, method):
    (folder / "pairs").write_text("essay.txt first.txt\n")
    assert main(["pan", "align", "pairs", "src", "susp", "out", "--method", method]) == 0
    ((detection,),) = (file.annotations for file in read_folder("out", DETECTION))
    assert detection.span == detection.source_span == (0, len(FIRST))


@pytest.mark.parametrize("method", PUBLISHED)
def test_a_library_gives_what_it_holds_now(folder, method):
    def cited():
        return [
            source.name for source in naql.check("susp", against=library, method=method).documents[0].sources
        ]

    with naql.Library("library") as library:
        library.add("src/first.txt", lexical=True)
        assert cited() == cited() == ["first.txt"]
        library.add("src/second.txt", lexical=True)
        assert cited() == ["first.txt", "second.txt"]
        library.remove("first.txt")
        assert cited() == ["second.txt"]


@pytest.mark.parametrize(
    ("method", "lexical", "warning"),
    [
        ("vsm", False, "gloss, not a translation"),
        ("vsm", True, "not checked"),
        ("tfidf", False, "not checked"),
    ],
)
def test_the_report_says_what_became_of_translations(folder, method, lexical, warning):
    (line,) = naql.check("susp", against="src", method=method, lexical=lexical).warnings
    assert warning in line


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"method": "tfidf", "options": {"window-words": 5}}, "it has measure, threshold"),
        ({"method": "tfidf", "options": {"measure": "dice"}}, "must be cosine or jaccard"),
        ({"method": "tfidf", "options": {"threshold": 70}}, "a number from 0 to 1"),
        ({"method": "vsm", "options": {"threshold": "nan"}}, "a number from 0 to 1"),
        ({"method": "vsm", "options": {"seed_words": 2.5}}, "a whole number"),
        ({"method": "vsm", "options": {"thesaurus": "missing.tab"}}, "missing.tab"),
        ({"method": "vsm", "lexical": True, "options": {"translator": "gloss"}}, "words only"),
        ({"options": {"threshold": 0.5}}, "options are for the published methods"),
    ],
)
def test_a_wrong_option_says_what_would_be_right(folder, choices, message):
    with pytest.raises(InputError, match=message):
        naql.check("susp", against="src", **choices)
