import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naql.core.document import Document, Span
from naql.core.errors import InputError
from naql.text.analysis import analyse
from naql.translate import Translator, make_translator

ENGLISH = ["The red house is big. It has three doors.", "We like it very much", "The water is cold."]
GERMAN = ["Das rote Haus ist groß und hat drei Türen.", "Wir mögen es sehr", "Das Wasser ist kalt."]


def text_of(content):
    return analyse(Document("text", content))


def sides(translation, original):
    return [
        (original[link.source_start : link.source_end], translation.document.text[link.start : link.end])
        for link in translation.links
    ]


def python_command(code):
    return make_translator(f'command:"{sys.executable}" -X utf8 -c "import sys; {code}"')


class Doubler(Translator):
    name = "doubler"

    def translate_sentences(self, sentences, source, target):
        return [f"{sentence} {sentence}" for sentence in sentences]


@given(
    st.lists(st.sampled_from(["the", "well", "is", "کنواں", "ہے", "😀", "7", ". ", "۔", " ", "\r\n", "\n\n"]))
)
def test_every_sentence_of_a_translation_leads_back_to_its_original(pieces):
    original = " ".join(pieces)
    text = text_of(original)
    translation = Doubler().translate(text, "de")
    assert [list(link[2:]) for link in translation.links] == text.sentence_spans.tolist()
    for link, (before, after) in zip(translation.links, sides(translation, original), strict=True):
        assert after.split() in (before.split() * 2, before.split())
        assert translation.original_span(Span(link.end - 1, link.end)) == link[2:]


def test_sentences_already_in_the_target_language_are_kept():
    original = f"{ENGLISH[2]}\n\n{GERMAN[0]}"
    assert Doubler().translate(text_of(original)).document.text == f"{original} {GERMAN[0]}"


@pytest.fixture
def aligned(tmp_path):
    (tmp_path / "a.txt").write_bytes("\r\n".join([*ENGLISH, "", ""]).encode("utf-16"))
    (tmp_path / "b.txt").write_text("\n".join(GERMAN), encoding="utf-8-sig")
    return make_translator(f"aligned:{tmp_path / 'a.txt'},{tmp_path / 'b.txt'}")


def test_aligned_lines_are_found_however_the_text_is_wrapped_or_split(aligned):
    lines = [line.replace(" it ", "\nit ") for line in ENGLISH]
    original = " ".join(lines)
    assert sides(aligned.translate(text_of(original), "de"), original) == list(
        zip(lines, GERMAN, strict=True)
    )


def test_a_sentence_without_an_aligned_line_is_named(aligned):
    with pytest.raises(InputError, match="no line for: Nobody has translated this"):
        aligned.translate(text_of(f"{ENGLISH[2]} Nobody has translated this."), "de")


def test_aligned_files_of_different_lengths_are_refused(tmp_path):
    (tmp_path / "en.txt").write_text("\n".join(ENGLISH), encoding="utf-8")
    (tmp_path / "de.txt").write_text("\n".join(GERMAN[:2]), encoding="utf-8")
    with pytest.raises(InputError, match=r"en.txt has 3 lines and .*de.txt has 2"):
        make_translator(f"aligned:{tmp_path}")


@pytest.mark.skipif(not shutil.which("apertium"), reason="needs apertium-eng-spa")
def test_apertium_keeps_unpunctuated_sentences_apart():
    translator = make_translator("command:apertium -u eng-spa")
    translated = translator.translate_sentences(["The red", "house [3]", "The tree is big."], "en", "es")
    assert [line.lower() for line in translated] == ["el rojo", "casa [3]", "el árbol es grande."]


def test_a_command_is_told_the_languages_and_may_drop_blank_lines():
    translator = python_command("[print('{source}>{target}', line) for line in sys.stdin.read().split()]")
    assert translator.translate_sentences(["کنواں", "b", "c"], "ur", "en") == [
        "ur>en کنواں",
        "ur>en b",
        "ur>en c",
    ]


@pytest.mark.parametrize(
    ("code", "message"),
    [("print(1)", "one line for each line"), ("sys.exit('no such pair')", "no such pair")],
)
def test_a_command_that_goes_wrong_is_an_error(code, message):
    with pytest.raises(InputError, match=message):
        python_command(code).translate_sentences(["a", "b", "c"], "en", "de")


def test_a_model_translates_by_name_and_from_disk_and_only_what_it_knows(tmp_path):
    transformers = pytest.importorskip("transformers")
    name = "google-t5/t5-small"
    translation = make_translator(f"model:{name}").translate(text_of(ENGLISH[2]), "de")
    assert (translation.document.text, translation.translator) == (GERMAN[2], f"the model {name}")
    for part in (transformers.AutoTokenizer, transformers.AutoModelForSeq2SeqLM):
        part.from_pretrained(name).save_pretrained(tmp_path)
    on_disk = make_translator(f"model:{tmp_path}")
    assert on_disk.translate_sentences([ENGLISH[2], "The house is red."], "en", "de")[0] == GERMAN[2]
    with pytest.raises(InputError, match="does not translate from 'ur' to 'en'"):
        on_disk.translate_sentences(["کنواں"], "ur", "en")


@pytest.mark.parametrize(
    ("language", "sentence"),
    [("ur", "پانی 42 شہر"), ("hi", "पानी 42 शहर"), ("bn", "পানি 42 শহর"), ("fa", "آب 42 شهر")],
)
def test_a_gloss_swaps_words_and_says_that_it_is_no_translation(language, sentence):
    gloss = make_translator("gloss")
    assert gloss.translate_sentences([sentence], language, "en") == ["water 42 city"]
    assert gloss.is_gloss
    assert "not a translation" in gloss.name


def test_nllb_is_told_both_languages_in_its_own_codes(tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    tokenizer = transformers.NllbTokenizer()
    sizes = {
        "d_model": 16,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "encoder_ffn_dim": 8,
        "decoder_ffn_dim": 8,
    }
    model = transformers.M2M100ForConditionalGeneration(
        transformers.M2M100Config(vocab_size=len(tokenizer), **sizes)
    )
    for part in (tokenizer, model):
        part.save_pretrained(tmp_path)
    told = []

    def generate(_model, input_ids, forced_bos_token_id, **_):
        told.append(tokenizer.convert_ids_to_tokens([int(input_ids[0, 0]), forced_bos_token_id]))
        return input_ids

    monkeypatch.setattr(type(model), "generate", generate)
    translator = make_translator(f"model:{tmp_path}")
    for source, target in (("ur", "en"), ("fa", "hi"), ("bn", "ar")):
        translator.translate_sentences(["text"], source, target)
    assert told == [["urd_Arab", "eng_Latn"], ["pes_Arab", "hin_Deva"], ["ben_Beng", "arb_Arab"]]


def test_a_gloss_does_not_take_foreign_words_for_english():
    assert make_translator("gloss").translate_sentences(["agua para Madrid"], "es", "en") == [
        "water for madrid"
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("google", "unknown translator"),
        ("command: ", "unknown translator"),
        ("command:no-such-translator", "not installed"),
        ("command:'open", "cannot read"),
        ("aligned:one.txt", "two files"),
        ("aligned:one.txt,two.txt", "one.txt: no such file"),
    ],
)
def test_a_wrong_spec_says_what_is_wrong(spec, message):
    with pytest.raises(InputError, match=message):
        make_translator(spec)
