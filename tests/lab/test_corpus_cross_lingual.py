import shutil
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab.corpus_files import cases_of, files_of, text_of, words
from lab.corpus_inputs import articles, in_urdu, save_resources

from naql.core.document import Document
from naql.core.errors import InputError
from naql.lab.corpus.analyse import analyse_corpus
from naql.lab.corpus.analysis import mean_overlap
from naql.lab.corpus.build import build_corpus
from naql.lab.corpus.settings import CorpusSettings
from naql.lab.corpus.written import Written, as_json_lines, read_written
from naql.lab.pan.evaluate import read_truth

SIX = CorpusSettings(fragments=6)
SPANISH = (
    "La casa de mi hermano está cerca del río. Los niños juegan en el jardín con el perro de la familia."
)
ENGLISH = "The house of my brother is near the river. The children play in the garden with the dog."


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resources")
    documents = save_resources(folder)
    lines = (folder / "en.txt").read_text("utf-8").splitlines()
    source, english = " ".join(map(in_urdu, lines[:3])), " ".join(lines[:3])
    reworded = " ".join(word if at % 3 else "thing" for at, word in enumerate(" ".join(lines[2::-1]).split()))
    written = [
        Written("paraphrase", source, reworded.replace("the", "a"), "rivers"),
        Written("independent", source, "Most of this was written without a look at that text.", "rivers"),
    ]
    options = {
        "translator": f"aligned:{folder / 'ur.txt'},{folder / 'en.txt'}",
        "thesaurus": folder / "wordnet.tab",
    }
    return documents, options, written, english


@pytest.fixture(scope="module")
def built(tmp_path_factory, inputs):
    documents, options, written, _ = inputs
    settings = replace(SIX, fragments=7, spin=30)
    return build_corpus(documents, tmp_path_factory.mktemp("corpus"), settings, written=written, **options)


def test_all_four_levels_are_built_and_an_independent_text_is_no_case(built):
    truth = read_truth(built.folder)
    assert Counter((file.about["level"], len(file.annotations)) for file in truth) == {
        ("automatic-translation", 1): 7,
        ("spun-translation", 1): 7,
        ("manual-paraphrase", 1): 1,
        ("independent", 0): 1,
    }
    assert {(file.about["source_language"], file.about["language"]) for file in truth} == {("ur", "en")}


def test_sizes_and_domains_are_labelled(built):
    for file in read_truth(built.folder):
        low, high = SIX.size_words[file.about["size"]]
        source = text_of(built.folder, "src", file.name.split("-", 2)[2].replace(".xml", ".txt"))
        assert low <= len(source.split()) <= high
    assert {file.about["size"] for file in read_truth(built.folder)} == {"small", "medium", "large"}
    assert set(built.tables[0].header[3:]) == {"rivers", "metals", "music"}


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_every_offset_slices_out_a_source_and_its_translation(tmp_path_factory, inputs, seed):
    documents, options, _, _ = inputs
    built = build_corpus(documents, tmp_path_factory.mktemp("corpus"), replace(SIX, seed=seed), **options)
    for case, text, source in cases_of(built.folder):
        assert (text != (plain := text.replace("syn", ""))) == (case.obfuscation == "spun-translation")
        assert " ".join(map(in_urdu, plain.split(". "))) == source
        assert case.attributes["translator"] == "aligned translations (ur.txt, en.txt)"


def test_the_same_seed_gives_the_same_bytes(tmp_path, inputs, built):
    documents, options, written, _ = inputs
    (tmp_path / "people.jsonl").write_text(as_json_lines(written).replace("\n", "\r\n\r\n"), "utf-16")
    settings = CorpusSettings.from_toml(built.folder / "settings.toml")
    build_corpus(documents, tmp_path / "again", settings, written=tmp_path / "people.jsonl", **options)
    assert files_of(tmp_path / "again") == files_of(built.folder)


def test_overlap_falls_from_level_to_level_and_with_n(built):
    levels = [mean_overlap(group) for group in analyse_corpus(built.folder).groups("level").values()]
    assert levels[0] == [1.0] * 6
    assert levels[0][0] > levels[1][0] > levels[2][0] > levels[3][0]
    assert levels[1][:5] == sorted(levels[1][:5], reverse=True)


def test_a_corpus_without_kept_translations_is_analysed_with_the_translator_given(tmp_path, inputs, built):
    copy = shutil.copytree(built.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("translations"))
    analysis = analyse_corpus(copy, inputs[1]["translator"])
    assert analysis.comparisons == analyse_corpus(built.folder).comparisons
    assert "aligned translations" in analysis.notes[0]


def test_what_fell_short_is_said(tmp_path, inputs):
    documents, options, _, _ = inputs
    notes = " ".join(build_corpus([*documents, *articles(1)], tmp_path, **options).notes)
    for shortfall in ("90 fragments should be large", "'manual-paraphrase' is empty", "already in 'en': 1 "):
        assert shortfall in notes


def test_documents_in_the_target_language_are_refused(tmp_path, inputs):
    with pytest.raises(InputError, match="already in 'en'"):
        build_corpus(articles(3), tmp_path, **inputs[1])


def test_a_gloss_is_never_passed_off_as_a_translation(tmp_path):
    built = build_corpus(Document("casa", SPANISH), tmp_path, translator="gloss")
    found = cases_of(tmp_path)
    assert {case.obfuscation for case, _, _ in found} == {"gloss", "spun-gloss"}
    assert {case.attributes["type"] for case, _, _ in found} == {"gloss"}
    assert any("garden" in words(text) for _, text, _ in found)
    assert "not a translation" in str(built)
    assert "not a translation" in str(analyse_corpus(tmp_path))


@pytest.mark.skipif(not shutil.which("apertium"), reason="needs Apertium")
def test_a_command_can_translate(tmp_path, inputs):
    translator = "command:apertium -u spa-eng"
    build_corpus(Document("casa", SPANISH), tmp_path, translator=translator, thesaurus=inputs[1]["thesaurus"])
    assert any("garden" in words(text) for _, text, _ in cases_of(tmp_path))


def test_paraphrases_in_one_language_make_a_corpus_too(tmp_path):
    build_corpus([], tmp_path, written=[Written("paraphrase", ENGLISH, "My brother lives by\r\nthe water.")])
    ((case, text, source),) = cases_of(tmp_path)
    assert (case.obfuscation, text.split()[-1], source) == ("manual-paraphrase", "water.", ENGLISH)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("level,source,text", "not a JSON object"),
        ('{"level": "copy", "source": "a", "text": "b"}', '"level" must be'),
        ('{"level": "paraphrase", "source": "a"}', '"text" is missing'),
    ],
)
def test_a_bad_line_of_written_texts_is_named(tmp_path, line, cause):
    (tmp_path / "people.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=f"people.jsonl, line 2: .*{cause}"):
        read_written(tmp_path / "people.jsonl")
