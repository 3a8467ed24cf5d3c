from pathlib import Path

import numpy as np
import pytest
from tokenizers import BertWordPieceTokenizer

from naql.core.document import Document, Span
from naql.semantic.encoder import Encoder
from naql.semantic.install import model_folder
from naql.semantic.model import load_model
from naql.semantic.spelling import respell_passage
from naql.semantic.table import Space, Table
from naql.text.analysis import analyse

SOURCES = Path(__file__).parents[2] / "examples" / "sources"
ENGLISH = "The children walk to school every morning."
URDU = "بچے ہر صبح پیدل اسکول جاتے ہیں۔"
UNRELATED = "Copper prices fell sharply on the market."


@pytest.fixture(scope="module")
def model():
    return load_model()


def test_the_converted_model_gives_the_known_vector(model):
    assert model.encoder().gives_known_vector()


def test_tokens_are_those_of_the_tokenizers_library(model):
    listed = (model_folder() / "tokens.txt").read_bytes().decode().split("\n")
    reference = BertWordPieceTokenizer(
        {token: number for number, token in enumerate(listed)}, lowercase=False
    )
    texts = [path.read_text(encoding="utf-8") for path in SOURCES.iterdir()]
    for text in (
        *texts,
        "孩子们 don't\x00 pay $3,000.50 😀\u0378 " + "a" * 100,
        "a" * 101,
        "Unbelievablenesses",
    ):
        assert model.tokenizer().tokens(text) == reference.encode(text, add_special_tokens=False).ids


def test_a_translation_is_nearer_than_an_unrelated_sentence(model):
    text = analyse(Document("three", f"{ENGLISH}\n\n{URDU}\n\n{UNRELATED}"))
    for english, urdu, unrelated in (model.encode([ENGLISH, URDU, UNRELATED]), model.sentence_vectors(text)):
        assert english @ urdu > english @ unrelated + 0.3


def test_the_end_of_a_very_long_sentence_is_read(model):
    start = "and the river ran on " * 150
    one, other = model.encode([start + ENGLISH * 20, start + UNRELATED * 20])
    assert one @ other < 0.99


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("The chil\u200bdren wаlk to\r\nschool every morn-\ning.", ENGLISH),
        (ENGLISH.upper(), ENGLISH.lower()),
        (URDU.translate(str.maketrans("یکہ", "يكه")), URDU),
        ("وه بهت کچه پڑهتا هے۔", "وہ بہت کچھ پڑھتا ہے۔"),
    ],
)
def test_labse_reads_a_text_as_it_should_have_been_typed(typed, clean):
    text = analyse(Document("typed", typed))
    assert respell_passage(text, Span(0, len(text))) == clean


def test_rows_of_the_table_are_made_once_and_kept(model, tmp_path):
    tokens = np.array([23137, 28842])
    Table(tmp_path, Space.load(), lambda: Encoder(model_folder())).make(tokens)
    reopened = Table(tmp_path, Space.load(), lambda: pytest.fail("the rows were made again"))
    reopened.make(tokens)
    model.table.make(tokens)
    assert np.abs(reopened.rows[tokens].astype(int) - model.table.rows[tokens]).max() <= 3
    assert not reopened.is_complete()
