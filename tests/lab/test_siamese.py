import json
import random

import numpy as np
import pytest

from naql.cli.main import main
from naql.core.errors import InputError
from naql.lab.siamese.design import MODELS, NETWORKS, Design
from naql.lab.siamese.pairs import Pair, Row, doubled, read_rows, split_rows, translate_rows
from naql.translate import Translator

pytest.importorskip("torch")

from naql.lab.siamese.judge import train
from naql.lab.siamese.saving import load_judge, save_judge
from naql.lab.siamese.scores import score

ENGLISH = ["water", "city", "book", "tree", "king", "night", "milk", "river", "war", "dog", "road", "rice"]
HINDI = ["पानी", "शहर", "किताब", "पेड़", "राजा", "रात", "दूध", "नदी", "युद्ध", "कुत्ता", "सड़क", "चावल"]
HEADER = "label\ten1\ten2\thi1\thi2\n"


def toy_rows(count, seed):
    """Paraphrases name the same three things, and other pairs name different things."""
    choose, rows = random.Random(seed), []
    for number in range(count):
        things = choose.sample(range(len(ENGLISH)), 6)
        sides = things[:3], things[2::-1] if number % 2 else things[3:]
        sentences = (" ".join(words[thing] for thing in side) for words in (ENGLISH, HINDI) for side in sides)
        rows.append(Row(bool(number % 2), tuple(sentences)))
    return rows


def written(path, rows):
    lines = ("\t".join([str(int(label)), *sentences]) + "\n" for label, sentences in rows)
    path.write_text(HEADER + "".join(lines), encoding="utf-8")
    return str(path)


def test_each_side_is_translated_in_turn():
    assert doubled([Row(True, ("a", "b", "A", "B"))]) == [Pair("b", "A", True), Pair("a", "B", True)]


def test_a_translator_doubles_pairs_that_come_in_one_language():
    class Upper(Translator):
        def translate_sentences(self, sentences, source, target):
            return [sentence.upper() for sentence in sentences]

    assert translate_rows([Row(False, ("a", "b"))], Upper(), "hi") == [Row(False, ("a", "b", "A", "B"))]


def test_validation_shares_no_row_with_training_and_keeps_the_balance():
    rows = [Row(number % 4 > 0, (str(number), "b")) for number in range(80)]
    training, validation = split_rows(rows, 0.25, seed=3)
    assert sorted(training + validation) == sorted(rows)
    assert [row.is_paraphrase for row in validation] == [False] * 5 + [True] * 15


def test_scores_are_weighted_by_the_size_of_each_class():
    assert score(np.array([1, 1, 1, 0], bool), np.ones(4, bool)) == pytest.approx((4, 9 / 16, 3 / 4, 9 / 14))


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (HEADER + '1\t"a\tb\tA\tB\n', "utf-8"),
        ('1.0\t"a\tb\tA\tB', "utf-8-sig"),
        ('\r\nLabel\ten1\ten2\thi1\thi2\r\n\t\t\t\t\r\n1\t"a \tb\tA\tB\t\r\n\r\n', "utf-16"),
        ('en1\thi1\ten2\thi2\tlabel\n"a\tA\tb\tB\t1\n', "utf-8"),
    ],
)
def test_pairs_are_read_however_the_file_was_saved(tmp_path, content, encoding):
    (tmp_path / "pairs.tsv").write_bytes(content.encode(encoding))
    assert read_rows(tmp_path / "pairs.tsv") == [Row(True, ('"a', "b", "A", "B"))]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1\ta\tb\tA", "expected 5 fields parted by tabs, but found 4"),
        ("yes\ta\tb\tA\tB", "the label must be 1 or 0, not 'yes'"),
        ("1\ta\t\tA\tB", "a sentence is empty"),
        ("1\ta\tb\tA\t" + "B" * 3000, "a sentence has 3,000 characters"),
    ],
)
def test_a_malformed_line_is_named_by_its_number(tmp_path, line, message):
    (tmp_path / "pairs.tsv").write_text(f"{HEADER}0\ta\tb\tA\tB\n\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"line 4: {message}"):
        read_rows(tmp_path / "pairs.tsv")


def test_pairs_of_one_label_cannot_train():
    with pytest.raises(InputError, match="labelled 0, and has 0"):
        train([row for row in toy_rows(20, 1) if row.is_paraphrase])


@pytest.mark.parametrize("model", MODELS)
def test_a_saved_model_judges_as_it_did_and_regardless_of_padding(tmp_path, model):
    judge = train(toy_rows(20, 1), Design(model, units=8, filters=9, epochs=1))
    loaded = load_judge(save_judge(judge, tmp_path / "model"))
    short, long = Pair("water", "पानी शहर", True), Pair(" ".join(ENGLISH), " ".join(HINDI), True)
    tolerance = 1e-5 if model in NETWORKS else 0.05
    assert loaded.probabilities([short, long])[0] == pytest.approx(
        judge.probabilities([short])[0], abs=tolerance
    )
    assert loaded.threshold == judge.threshold


@pytest.mark.parametrize("model", NETWORKS)
def test_only_siamese_networks_see_no_difference_between_a_sentence_and_itself(model):
    judge = train(toy_rows(20, 1), Design(model, units=8, filters=9, epochs=1))
    first, second = judge.probabilities([Pair("water", "water", True), Pair("the king", "the king", True)])
    assert (abs(first - second) < 1e-7) == model.startswith("Sia")


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    def model(seed):
        judge = train(toy_rows(30, 1), Design(units=8, filters=9, epochs=2, seed=seed))
        return save_judge(judge, tmp_path / "model").read_bytes()

    assert model(1) == model(1) != model(2)


def test_training_stops_early_and_keeps_the_best_epoch(monkeypatch):
    def trained(epochs):
        qualities = iter([0.5, 0.7, 0.6, 0.7, 0.9])
        monkeypatch.setattr("naql.lab.siamese.fitting.ranking_quality", lambda *_: next(qualities))
        return train(toy_rows(20, 1), Design(units=8, filters=9, epochs=epochs)).threshold, list(qualities)

    assert trained(20) == (trained(2)[0], [0.9])


def test_the_commands_train_a_model_that_has_learnt(tmp_path, capsys):
    model = str(tmp_path / "toy.model")
    assert main(["siamese", "train", written(tmp_path / "train.tsv", toy_rows(600, 1)), "--out", model]) == 0
    capsys.readouterr()
    main(["siamese", "evaluate", model, written(tmp_path / "test.tsv", toy_rows(100, 2)), "--format", "json"])
    scores = json.loads(capsys.readouterr().out)
    assert (scores["model"], scores["pairs"]) == ("SiaCNN-BiLSTM", 100)
    assert scores["weighted_f1"] > 0.85
    main(["siamese", "predict", model, "water city book", "किताब शहर पानी"])
    main(["siamese", "predict", model, "water city book", "राजा रात दूध"])
    assert [line.split(" (")[0] for line in capsys.readouterr().out.splitlines()] == [
        "paraphrase",
        "not a paraphrase",
    ]


def test_search_tries_every_combination_and_keeps_the_best(tmp_path, capsys):
    grid = ["--optimiser", "adam", "sgd", "--units", "4", "8", "--filters", "6", "--epochs", "1"]
    out = tmp_path / "search"
    assert (
        main(
            ["siamese", "search", written(tmp_path / "train.tsv", toy_rows(60, 1)), "--out", str(out), *grid]
        )
        == 0
    )
    lines = [line.replace("|", " ").split() for line in capsys.readouterr().out.splitlines()[4:8]]
    assert {(line[0], line[1]) for line in lines} == {
        ("adam", "4"),
        ("adam", "8"),
        ("sgd", "4"),
        ("sgd", "8"),
    }
    assert f"{load_judge(out).validation.weighted_f1:.3f}" == max(line[3] for line in lines)
    assert (out / "search.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "pairs.tsv", "--out", "pairs.tsv"], "is not a model of naql's"),
        (["train", "pairs.tsv", "--out", "model", "--device", "abacus"], "the device 'abacus'"),
        (["train", "pairs.tsv", "--out", "model", "--units", "0"], "units must be from 1"),
        (["evaluate", "pairs.tsv", "pairs.tsv"], "is not a model"),
        (["predict", "missing", "a", "b"], "no such file"),
        (["search", "pairs.tsv", "--out", "."], "already exists"),
    ],
)
def test_a_wrong_call_gets_one_line_and_harms_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "pairs.tsv", toy_rows(20, 1))
    assert main(["siamese", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert read_rows("pairs.tsv") == toy_rows(20, 1)
