from collections import Counter

import pytest
from lab.corpus_files import files_of
from lab.corpus_inputs import articles

from naql.cli.main import main
from naql.lab.corpus.build import build_corpus
from naql.lab.corpus.settings import OBFUSCATIONS, CorpusSettings
from naql.lab.pan import shelf
from naql.lab.pan.evaluate import evaluate_folders
from naql.lab.pan.files import DETECTION, read_folder, read_pairs


@pytest.fixture
def corpus(tmp_path):
    settings = CorpusSettings(
        obfuscation_weights=dict.fromkeys(OBFUSCATIONS[1:], 0),
        reuse_weights={"medium": 0, "much": 0, "very_much": 0},
    )
    return build_corpus(articles(24), tmp_path / "corpus", settings).folder


def align(corpus, out, *options, status=0):
    places = map(str, (corpus / "pairs", corpus / "src", corpus / "susp", out))
    assert main(["pan", "align", *places, "--lexical", *options]) == status


def test_planted_copies_are_found_and_each_pair_gets_a_file(corpus, tmp_path):
    align(corpus, tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        p.file_name for p in read_pairs(corpus / "pairs")
    }
    assert evaluate_folders(corpus, tmp_path / "out").overall.macro.recall > 0.95


def test_min_words_reaches_the_engine(corpus, tmp_path):
    align(corpus, tmp_path / "out", "--min-words", "100000")
    assert not any(file.annotations for file in read_folder(tmp_path / "out", DETECTION))


def test_each_text_is_analysed_once_and_less_memory_changes_nothing(corpus, tmp_path, monkeypatch):
    analysed, analyse = Counter(), shelf.analyse
    monkeypatch.setattr(
        shelf, "analyse", lambda document: analysed.update([document.name]) or analyse(document)
    )
    align(corpus, tmp_path / "roomy")
    assert set(analysed.values()) == {1}
    monkeypatch.setattr(shelf, "KEPT_WORDS", 1)
    align(corpus, tmp_path / "tight")
    assert files_of(tmp_path / "tight") == files_of(tmp_path / "roomy")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_offsets_are_the_same_however_the_texts_were_saved(corpus, tmp_path, encoding):
    align(corpus, tmp_path / "plain")
    for path in corpus.glob("s*/*.txt"):
        path.write_bytes(path.read_bytes().decode().encode(encoding))
    align(corpus, tmp_path / "saved")
    assert files_of(tmp_path / "saved") == files_of(tmp_path / "plain")


def test_a_missing_file_is_named_once_and_the_other_pairs_go_on(corpus, tmp_path, capsys):
    pairs = read_pairs(corpus / "pairs")
    (corpus / "src" / pairs[0].source).unlink()
    align(corpus, tmp_path / "out", status=3)
    assert capsys.readouterr().err.count(pairs[0].source) == 1
    assert len(list((tmp_path / "out").iterdir())) == len(pairs)


def test_swapped_folders_are_an_error_and_not_an_empty_result(corpus, tmp_path, capsys):
    places = (corpus / "pairs", corpus / "susp", corpus / "src", tmp_path / "out")
    assert main(["pan", "align", *map(str, places), "--lexical"]) == 2
    assert "the folder of sources comes first" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_truth_files_are_never_overwritten(corpus, capsys):
    truth = files_of(corpus / "02-none")
    align(corpus, corpus / "02-none", status=2)
    assert "was kept" in capsys.readouterr().err
    assert truth.items() <= files_of(corpus / "02-none").items()
