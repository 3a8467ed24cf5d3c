import shutil
import sys

import pytest
from methods.invented import find, words

from naql.core.errors import InputError

SPANISH = [
    "En la costa del norte casi nunca llueve durante el año.",
    "Los vecinos tienden grandes mallas de plástico entre dos postes en lo alto de los cerros.",
    "En un buen día, una sola malla recoge agua suficiente para una familia y su huerto.",
]
ENGLISH = [
    "On the northern coast it almost never rains during the year.",
    "The neighbours stretch large nets of plastic between two posts on the top of the hills.",
    "On a good day, a single net collects enough water for a family and its vegetable garden.",
]
OWN = "My aunt once took me to see the ruin that stands behind the bus station in her town."


@pytest.fixture
def aligned(tmp_path):
    for name, lines in (("es.txt", SPANISH), ("en.txt", ENGLISH)):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    return f"aligned:{tmp_path}"


@pytest.mark.parametrize("method", ["vsm", "translate"])
def test_offsets_point_into_the_untranslated_source(method, aligned):
    essay = f"{OWN} {ENGLISH[1]} {ENGLISH[2]}"
    (passage,) = find(method, essay, {"libro": " ".join(SPANISH)}, translator=aligned)
    assert passage.text == " ".join(ENGLISH[1:])
    assert passage.source_text == " ".join(SPANISH[1:])
    assert passage.kind == "translation"


@pytest.mark.parametrize("method", ["vsm", "translate"])
def test_a_document_is_translated_too_when_it_is_not_english(method, aligned):
    (passage,) = find(method, " ".join(SPANISH), {"book": f"{OWN} {' '.join(ENGLISH)}"}, translator=aligned)
    assert (passage.text, passage.source_text) == (" ".join(SPANISH), " ".join(ENGLISH))


def test_texts_in_one_language_are_not_translated():
    failing = f'command:"{sys.executable}" -c "raise SystemExit(1)"'
    assert find("translate", SPANISH[1], {"libro": " ".join(SPANISH)}, translator=failing)


def test_a_translator_that_does_nothing_is_an_error_and_not_a_clean_report():
    idle = f'command:"{sys.executable}" -X utf8 -c "import sys; print(sys.stdin.read(), end=str())"'
    with pytest.raises(InputError, match="left libro in 'es'"):
        find("translate", ENGLISH[1], {"libro": " ".join(SPANISH)}, translator=idle)


@pytest.mark.skipif(not shutil.which("apertium"), reason="needs apertium-eng-spa")
def test_apertium_can_translate_for_it():
    options = {"translator": "command:apertium -u spa-eng"}
    (passage,) = find("translate", f"{OWN} {ENGLISH[2]}", {"libro": " ".join(SPANISH)}, **options)
    assert (passage.text, passage.source_text) == (ENGLISH[2], SPANISH[2])


def test_the_gloss_is_enough_for_a_literal_translation():
    spanish = "Cada familia necesita agua suficiente para tres días durante todo el verano."
    english = "Each family needs enough water for three days during all the summer."
    (passage,) = find("translate", f"{OWN} {english}", {"libro": f"{SPANISH[1]} {spanish}"})
    assert (passage.text, passage.source_text) == (english, spanish)


@pytest.mark.parametrize(("options", "found"), [({}, 1), ({"n": 2}, 0), ({"measure": "lcs"}, 0)])
def test_only_unigram_containment_ignores_word_order(options, found):
    backwards = " ".join(reversed(words(0, 20).split()))
    assert len(find("translate", backwards, {"book": words(0, 20)}, **options)) == found


@pytest.mark.parametrize(("options", "found"), [({"n": 2}, 0), ({"measure": "lcs"}, 1)])
def test_lcs_passes_over_inserted_words(options, found):
    padded = words(0, 20).replace(" ", " and ")
    assert len(find("translate", padded, {"book": words(0, 20)}, **options)) == found


@pytest.mark.parametrize(("shared", "found"), [(10, 0), (11, 1)])
def test_the_score_must_be_above_the_threshold(shared, found):
    essay = f"{words(0, shared)} " + "and " * 20
    assert len(find("translate", essay, {"book": words(0, 20)}, measure="lcs", threshold=0.5)) == found


def test_one_word_repeated_is_one_passage():
    assert len(find("translate", "water " * 50_000, {"book": "water " * 50_000}, measure="lcs")) == 1
