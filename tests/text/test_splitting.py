import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naql.core.document import Document, Span
from naql.text.analysis import analyse

PROSE = (
    "The ferry left the northern pier shortly before sunrise, carrying timber and a well-known doctor. "
    "Nobody on board expected the weather to turn so suddenly that morning. "
    "By noon the captain had ordered every passenger below the waterline."
)
AWKWARD = " \n\r\t.,!?-'\"|I۔।。\u200c\xad\u0301\u0640aB9کिक中ก😀\ud800¹"


def text_of(raw):
    return analyse(Document("text", raw))


def sentences(raw):
    return [raw[start:end] for start, end in text_of(raw).sentence_spans]


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        ("She didn't pay $3,000.50, twice.", ["She", "didn't", "pay", "3,000.50", "twice"]),
        ("हिंदी में लिखी किताब", ["हिंदी", "में", "लिखी", "किताब"]),
        ("বাংলায় লেখা বই", ["বাংলায়", "লেখা", "বই"]),
        ("a note.¹ Next", ["a", "note", "Next"]),
        ("exam-\nple of a well-\nknown case", ["exam-\nple", "of", "a", "well", "known", "case"]),
        ("他们看书", ["他", "们", "看", "书"]),
        ("... --- ***", []),
    ],
)
def test_words(raw, words):
    assert text_of(raw).written_words() == words


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. Rahman met J. Smith at 7 a.m. on Monday.", '"Was it late?"', "It was not."],
        ["یہ کتاب ہے۔", "وہ گھر ہے-", "کیا تم آئے؟"],
        ["यह किताब है।", "वह घर है|", "राम आया I", "सीता गई."],
        ["এটি একটি বই।", "সে বাড়ি গেল."],
        ["A claim.¹", "Another."],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


@pytest.mark.parametrize(
    "saved",
    [
        textwrap.fill(PROSE, 40),
        textwrap.fill(PROSE, 72).replace("\n", "\r\n"),
        PROSE.upper(),
        PROSE.lower(),
        PROSE.replace(" ", "\xa0"),
        PROSE.replace("passenger", "pas-\nsenger"),
    ],
)
def test_how_a_text_was_saved_changes_neither_words_nor_sentences(saved):
    text, clean = text_of(saved), text_of(PROSE)
    assert text.forms.tolist() == clean.forms.tolist()
    assert text.sentence_bounds.tolist() == clean.sentence_bounds.tolist()


def test_a_heading_is_a_sentence_of_its_own():
    assert sentences(f"The crossing\n{PROSE}")[0] == "The crossing"
    assert sentences(f"The crossing\n{textwrap.fill(PROSE, 60)}")[0] == "The crossing"


@pytest.mark.parametrize(
    ("joint", "parts"),
    [
        ("", ["It spread the infection.", "More help came from example.org and the U.S.A. in 2.5 days."]),
        ("", ["वह घर में है.", "राम आई.आई.टी में गया।"]),
        (" ", ["He took the crown of Delhi", "This is how it began", "In 1526 he told The Times of it"]),
    ],
)
def test_a_lost_space_or_stop_does_not_join_sentences(joint, parts):
    assert sentences(joint.join(parts)) == parts


def test_text_without_punctuation_is_cut_into_readable_pieces():
    lengths = np.diff(text_of(PROSE.lower().replace(".", " ") * 20).sentence_bounds)
    assert 10 <= lengths.min() <= lengths.max() <= 30


@given(st.text(AWKWARD) | st.text())
def test_offsets_are_ordered_and_sentences_hold_their_words(raw):
    text = text_of(raw)
    assert (text.starts < text.ends).all()
    assert (text.ends[:-1] <= text.starts[1:]).all()
    assert (np.diff(text.sentence_spans.ravel()) >= 0).all()
    assert text.sentence_bounds[-1] == len(text)
    for sentence, span in enumerate(text.sentence_spans.tolist()):
        words = Span(*text.sentence_bounds[sentence : sentence + 2].tolist())
        assert text.words_in(Span(*span)) == words
        assert text.characters_of(words) == tuple(span)
        assert span[0] <= text.starts[words.start] < text.ends[words.end - 1] <= span[1] <= len(raw)
