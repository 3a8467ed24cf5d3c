import csv
from xml.etree import ElementTree

import pytest

from naql.cli.main import main
from naql.core.errors import InputError, ModelUnavailableError
from naql.lab.corpus.analyse import analyse_corpus
from naql.lab.corpus.plots import PLOTS

SOURCE = "Nothing here matters. The miller ground wheat daily beside the river."
COPY = "An opening. The miller ground barley daily."
DOMAIN = "=1+$x$ تاریخ"


@pytest.fixture
def corpus(tmp_path):
    """In PAN's own style: it has none of the builder's extra files."""
    feature = (
        '<feature name="plagiarism" obfuscation="random" obfuscation_degree="0.47" this_offset="12" '
        f'this_length="31" source_reference="s.txt" source_offset="22" source_length="47" domain="{DOMAIN}"/>'
    )
    files = {
        "pairs": "a.txt s.txt\nb.txt s.txt\n",
        "src/s.txt": SOURCE,
        "susp/a.txt": COPY,
        "susp/b.txt": "The weather is fine here.",
        "03-random/a-s.xml": f'<document reference="a.txt">{feature}</document>',
    }
    for name, content in files.items():
        (tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "corpus" / name).write_text(content, encoding="utf-8")
    return tmp_path / "corpus"


def test_a_case_is_measured_by_the_papers_two_equations(corpus):
    case, clean = analyse_corpus(corpus).comparisons
    assert case.overlap == pytest.approx((4 / 7, 2 / 7, 1 / 6, 0, 0, 4 / 5))
    assert (case.level, case.degree, case.size) == ("random", "0.5", "small")
    assert case.edits == {"words replaced": 1, "words deleted": 3}
    assert (clean.level, clean.overlap[0], clean.edits) == ("no-plagiarism", 2 / 10, None)


def test_the_command_prints_tables_and_writes_plots_and_a_safe_spreadsheet(corpus, tmp_path, capsys):
    assert main(["corpus", "analyse", str(corpus), "--out", str(tmp_path / "out"), "--by-document"]) == 0
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("by level", "by size", "by domain", "a.txt", "0.57"))
    drawn = {
        name: "".join(ElementTree.parse(tmp_path / f"out/{name}.svg").getroot().itertext()) for name in PLOTS
    }
    assert DOMAIN in drawn["domain"]
    row = next(csv.DictReader((tmp_path / "out/documents.csv").read_text("utf-8-sig").splitlines()))
    assert (row["domain"], row["LCS"], row["words deleted"]) == (f"'{DOMAIN}", "0.8", "3")


def test_truth_that_points_past_the_text_is_reported_and_the_rest_goes_on(corpus):
    (corpus / "susp/a.txt").write_text("Too short.")
    analysis = analyse_corpus(corpus)
    assert len(analysis.comparisons) == 1
    assert "a-s.xml: the case at offset 12" in analysis.unread[0]


def test_a_folder_that_is_no_corpus_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a pairs corpus"):
        analyse_corpus(tmp_path)


@pytest.mark.parametrize("name", ["../b.txt", "/b.txt", r"C:\b.txt"])
def test_a_corpus_cannot_name_files_outside_itself(corpus, name):
    (corpus / "pairs").write_text(f"{name} s.txt\n")
    with pytest.raises(InputError, match="line 1"):
        analyse_corpus(corpus)


def test_without_the_model_only_the_pairs_that_need_a_gloss_are_left_out(corpus, monkeypatch):
    def unavailable(*_):
        raise ModelUnavailableError("no network")

    monkeypatch.setattr("naql.translate.gloss.GlossTranslator.translate_sentences", unavailable)
    (corpus / "susp/b.txt").write_text("یہ ایک جملہ ہے اور اس میں کچھ نہیں ہے۔", encoding="utf-8")
    analysis = analyse_corpus(corpus)
    assert [one.document for one in analysis.comparisons] == ["a.txt"]
    assert "b-s.xml: left out" in analysis.unread[0]
