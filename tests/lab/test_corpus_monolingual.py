import os
import re
import subprocess
import sys
import textwrap
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab.corpus_files import cases_of, files_of, origins, text_of, words
from lab.corpus_inputs import TOPICS, articles, as_jsonl, save_resources, synonym, tag_of, treebank

from naql.cli.main import main
from naql.core.document import Document
from naql.core.errors import InputError
from naql.lab.corpus.build import build_corpus
from naql.lab.corpus.settings import OBFUSCATIONS, CorpusSettings
from naql.lab.corpus.tagger import Tagger, read_treebank
from naql.lab.pan.files import read_pairs

ONLY_COPIES = dict.fromkeys(OBFUSCATIONS[1:], 0)


@pytest.fixture(scope="module")
def resources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resources")
    save_resources(folder)
    return {"treebank": folder / "treebank.conllu", "thesaurus": folder / "wordnet.tab"}


@pytest.fixture(scope="module")
def built(tmp_path_factory, resources):
    return build_corpus(articles(120), tmp_path_factory.mktemp("corpus"), **resources)


@pytest.fixture(scope="module")
def cases(built):
    found = defaultdict(list)
    for case, text, source in cases_of(built.folder):
        found[case.obfuscation].append((case.attributes, words(text), words(source)))
    assert set(found) == set(OBFUSCATIONS)
    return found


def test_half_the_documents_are_sources_and_half_the_others_get_cases(built):
    plagiarised = {case.document for case, _, _ in cases_of(built.folder)}
    counts = [len(list((built.folder / folder).iterdir())) for folder in ("src", "susp")]
    assert (*counts, len(plagiarised)) == (60, 60, 30)
    assert len({pair.document for pair in read_pairs(built.folder / "pairs")}) == 60


def test_fragments_have_the_papers_lengths(cases):
    ranges = CorpusSettings().fragment_words
    sizes = [(labels["size"], len(source)) for group in cases.values() for labels, _, source in group]
    assert all(ranges[size][0] <= count <= ranges[size][1] for size, count in sizes)
    assert {size for size, _ in sizes} == set(ranges)


def test_each_document_is_reused_as_much_as_its_range_says(built):
    reused = Counter()
    for case, text, _ in cases_of(built.folder):
        reused[case.document] += len(words(text))
    bands = {name: origins(built.folder)[name]["reuse"] for name in reused}
    for name, count in reused.items():
        low, high = CorpusSettings().reuse_percent[bands[name]]
        assert low <= 100 * count / len(words(text_of(built.folder, "susp", name))) <= high
    assert Counter(bands.values()) == {"little": 17, "medium": 5, "much": 5, "very_much": 3}


def test_shuffling_keeps_the_words_and_changes_their_order(cases):
    for _, text, source in cases["random-shuffle"] + cases["pos-shuffle"]:
        assert text != source
        assert sorted(text) == sorted(source)


def test_only_the_tagged_shuffle_keeps_the_parts_of_speech(cases):
    def kept(name):
        return [list(map(tag_of, text)) == list(map(tag_of, source)) for _, text, source in cases[name]]

    assert all(kept("pos-shuffle"))
    assert not any(kept("random-shuffle"))


def test_synonyms_come_from_the_thesaurus(cases):
    for labels, text, source in cases["synonyms"]:
        changed = [(new, old) for new, old in zip(text, source, strict=True) if new != old]
        assert len(changed) == int(labels["operations"])
        assert all(new == synonym(old) for new, old in changed)


def test_words_are_both_added_and_deleted(cases):
    assert all(Counter(a) - Counter(b) and Counter(b) - Counter(a) for _, a, b in cases["add-delete"])


@pytest.mark.parametrize("name", OBFUSCATIONS[1:])
def test_a_higher_degree_means_more_operations(cases, name):
    rates = defaultdict(list)
    for labels, _, source in cases[name]:
        rates[labels["obfuscation_degree"]].append(int(labels["operations"]) / len(source))
    assert max(rates["low"]) < min(rates["medium"]) <= max(rates["medium"]) < min(rates["high"])


@pytest.mark.parametrize("categories", [True, False])
def test_a_document_takes_its_sources_from_its_own_topic(tmp_path, categories):
    build_corpus(articles(categories=categories), tmp_path, CorpusSettings(obfuscation_weights=ONLY_COPIES))
    topics = {name: row["from"].partition("-")[0] for name, row in origins(tmp_path).items()}
    assert all(topics[document] == topics[source] for document, source in read_pairs(tmp_path / "pairs"))
    assert len({row["cluster"] for row in origins(tmp_path).values()}) == len(TOPICS)


def test_categories_decide_the_clusters_where_there_are_some(tmp_path):
    documents = [replace(one, categories=("odd" if n % 2 else "even",)) for n, one in enumerate(articles())]
    build_corpus(documents, tmp_path, CorpusSettings(obfuscation_weights=ONLY_COPIES))
    parity = {name: int(row["from"].partition("-")[2]) % 2 for name, row in origins(tmp_path).items()}
    assert all(parity[document] == parity[source] for document, source in read_pairs(tmp_path / "pairs"))


LAYOUTS = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in text.split("\n\n")),
    lambda text: "\t" + text.replace(". ", ".  ").replace("\n\n", "\n\n\n\t"),
    lambda text: text.replace("k", "\U0001d4c0").replace("z", "e\u0301").replace(" of ", " <&> "),
]


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.lists(st.sampled_from(LAYOUTS), min_size=12, max_size=12))
def test_every_offset_slices_out_its_case_and_the_layout_shows_no_seam(
    tmp_path_factory, resources, seed, layouts
):
    documents = [
        replace(one, text=lay(one.text)) for one, lay in zip(articles(12, seed), layouts, strict=True)
    ]
    corpus = tmp_path_factory.mktemp("corpus")
    build_corpus(documents, corpus, CorpusSettings(seed=seed), thesaurus=resources["thesaurus"])
    hosts = {name: text_of(corpus, "susp", name) for name in os.listdir(corpus / "susp")}  # noqa: PTH208
    assert not any(re.search(r"[\t\r]|  | \n|\n |\n\n\n|[^\n]\n[^\n]", text) for text in hosts.values())
    for case, text, source in sorted(cases_of(corpus), key=lambda found: found[0].span, reverse=True):
        assert (text == source) == (case.obfuscation == "none")
        assert len(text.split()) == len(source.split())
        assert text[0].isupper() or not text[0].isascii()
        assert text.endswith(".")
        host = hosts[case.document]
        assert host[: case.span.start].rstrip()[-1:] in ("", ".")
        hosts[case.document] = host[: case.span.start] + host[case.span.end :]
    originals = {one.name: one.text.split() for one in documents}
    for name, rest in hosts.items():
        assert rest.split() == originals[origins(corpus)[name]["from"]][: len(rest.split())]


def test_documents_that_already_share_text_are_never_paired(tmp_path):
    documents = articles(24)
    shared = " ".join(f"common{number}" for number in range(20)) + ". "
    documents[:12] = [replace(one, text=shared + one.text) for one in documents[:12]]
    build_corpus(documents, tmp_path, CorpusSettings(obfuscation_weights=ONLY_COPIES))
    marked = {name for name, row in origins(tmp_path).items() if int(row["from"].partition("-")[2]) < 12}
    assert not any(set(pair) <= marked for pair in read_pairs(tmp_path / "pairs"))


def test_a_case_cannot_be_traced_to_a_second_source_of_its_document(tmp_path):
    documents = articles(24)
    documents += [replace(one, name=f"{one.name}0", text=f"{one.text} One more line.") for one in documents]
    build_corpus(documents, tmp_path, CorpusSettings(obfuscation_weights=ONLY_COPIES))
    pairs = read_pairs(tmp_path / "pairs")
    for case, text, _ in cases_of(tmp_path):
        paired = [source for document, source in pairs if document == case.document]
        assert [source for source in paired if text in text_of(tmp_path, "src", source)] == [case.source]


def test_the_same_seed_gives_the_same_bytes_in_another_process_and_order(tmp_path, resources):
    documents = articles(categories=False)
    (tmp_path / "in.jsonl").write_text(as_jsonl(documents[::-1]))
    options = [f"--{name}={path}" for name, path in resources.items()]
    command = [
        sys.executable,
        "-m",
        "naql",
        "corpus",
        "build",
        "in.jsonl",
        "--out",
        "a",
        "--seed",
        "7",
        *options,
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    build_corpus(
        documents, tmp_path / "b", CorpusSettings.from_toml(tmp_path / "a/settings.toml"), **resources
    )
    build_corpus(documents, tmp_path / "c", CorpusSettings(seed=8), **resources)
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b")
    assert (tmp_path / "a/pairs").read_bytes() != (tmp_path / "c/pairs").read_bytes()


def test_the_statistics_count_what_was_written(built, cases):
    table = {row[0]: row[-1] for row in built.tables[1].rows}
    assert table == {name: len(group) for name, group in cases.items()}
    assert re.search(r"accuracy +\| 1\.0000", (built.folder / "statistics.md").read_text("utf-8"))


def test_without_a_treebank_the_corpus_says_what_it_lacks(tmp_path, resources):
    built = build_corpus(articles(), tmp_path, thesaurus=resources["thesaurus"])
    assert "--treebank" in built.notes[0]
    assert "pos-shuffle" not in {case.obfuscation for case, _, _ in cases_of(tmp_path)}


def test_a_fragment_that_could_not_be_changed_is_not_labelled_obfuscated(tmp_path):
    (tmp_path / "other.tab").write_text("1-n\tlemma\tcar\n1-n\tlemma\tautomobile\n")
    weights = dict.fromkeys(OBFUSCATIONS, 0) | {"synonyms": 1}
    settings = CorpusSettings(obfuscation_weights=weights)
    built = build_corpus(articles(), tmp_path / "out", settings, thesaurus=tmp_path / "other.tab")
    assert {case.obfuscation for case, _, _ in cases_of(built.folder)} == {"none"}
    assert "'synonyms' found nothing to change" in str(built)


@pytest.mark.parametrize(
    ("documents", "shortfall"),
    [
        (articles(1), "at least 2 different documents, and the inputs hold 1"),
        ([*articles(1), replace(articles(1)[0], name="copy")], "the inputs hold 1"),
        ([Document(str(n), f"A note on item{n}.") for n in range(8)], "longest source left has 4 words"),
    ],
)
def test_too_little_input_is_told_what_fell_short(tmp_path, documents, shortfall):
    with pytest.raises(InputError, match=shortfall):
        build_corpus(documents, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "pairs").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        build_corpus(articles(), tmp_path)
    assert list(files_of(tmp_path).values()) == [b"mine"]


@pytest.mark.parametrize(("extra", "status"), [('{"id": "x", "text": ""}', 0), ("{broken", 3)])
def test_only_a_document_whose_words_were_lost_changes_the_exit_status(tmp_path, resources, extra, status):
    (tmp_path / "in.jsonl").write_text(as_jsonl(articles(12)) + extra)
    arguments = [tmp_path / "in.jsonl", "--out", tmp_path / "out", "--thesaurus", resources["thesaurus"]]
    assert main(["corpus", "build", *map(str, arguments)]) == status


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("sed = 1", "unknown setting 'sed'"),
        ("seed = 'one'", "seed must be a whole number"),
        ("seed = ", "line 1|end of document"),
        ("treebank = 'fa.conllu'", "give it with --treebank"),
        ("[fragment_words]\nshort = [50, 30]", "lower number first"),
        ("[fragment_words]\ntiny = [5, 9]", "rows from: short, medium, long"),
        ("[reuse_percent]\nlittle = [0.05, 0.2]", "a percentage from 1 to 100"),
        ("[fragment_weights]\nshort = 0\nmedium = 0\nlong = 0", "all 0"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, toml, cause):
    (tmp_path / "settings.toml").write_text(toml)
    with pytest.raises(InputError, match=f"settings.toml: .*({cause})"):
        CorpusSettings.from_toml(tmp_path / "settings.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_treebank_reads_alike_however_it_was_saved(tmp_path, resources, encoding):
    (tmp_path / "saved").write_bytes(treebank().replace("\n", " \r\n").encode(encoding))
    assert read_treebank(tmp_path / "saved") == read_treebank(resources["treebank"])


def test_a_word_that_the_treebank_splits_is_learnt_as_it_is_written(tmp_path):
    (tmp_path / "t").write_text(
        "1-2\tdel\t_\t_\n1\tde\t_\tADP\n2\tel\t_\tDET\n2.1\tx\t_\tX\n3\tmar\t_\tNOUN\n\n" * 10
    )
    assert read_treebank(tmp_path / "t")[0] == (["del", "mar"], ["ADP+DET", "NOUN"])


@pytest.mark.parametrize("content", ["", "Some plain words.\n", "a\tb\tc\n", "1\tword\t_\t_\n\n" * 20])
def test_a_file_that_is_no_treebank_is_refused(tmp_path, content):
    (tmp_path / "wrong").write_text(content)
    with pytest.raises(InputError, match=r"wrong: .*CoNLL-U"):
        read_treebank(tmp_path / "wrong")


def test_the_tagger_is_right_nine_times_in_ten_on_persian(data):
    training, test = (
        read_treebank(data(f"builder/treebanks/fa_seraji-ud-{p}.conllu")) for p in ("dev", "test")
    )
    assert Tagger(training).accuracy(test) > 0.9
