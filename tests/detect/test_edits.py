from dataclasses import replace

import pytest

from naql.core.document import Document, Span
from naql.core.passage import Link, Passage
from naql.detect.edits import count_edits, name_edits
from naql.detect.passages import make_passage
from naql.text.analysis import analyse

LEAD = "Some words come first. "
SOURCE = "Amina repaired the broken turbine in 1947. The valley had electric light before winter."


def passage(text, source=SOURCE):
    here, there = (analyse(Document("name", LEAD + wording)) for wording in (text, source))
    return make_passage(here, there, *(Span(len(LEAD), len(LEAD + wording)) for wording in (text, source)))


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        ("turbine ", "turbine\n", ()),
        ("Amina repaired", "AMINA, repaired", ()),
        ("broken", "old and broken", ("words added",)),
        ("broken ", "", ("words deleted",)),
        ("broken", "damaged", ("words replaced",)),
        ("Amina", "She", ("pronoun and noun exchanged",)),
        ("The valley", "It", ("pronoun and noun exchanged",)),
        ("1947. The", "1947, so the", ("words added", "sentences joined")),
        ("electric light before winter", "electric winter before light", ("reordered",)),
        ("the broken turbine in", "turbine in broken the", ("reordered",)),
        ("1947", "August 1947", ("words added", "date completed")),
        ("1947", "1948", ("words replaced",)),
        ("had", "may have had", ("words added",)),
    ],
)
def test_each_edit_is_named_and_no_other(old, new, edits):
    assert name_edits(passage(SOURCE.replace(old, new))) == edits


def test_the_opposite_edits_are_named_too():
    assert name_edits(passage(SOURCE, SOURCE.replace("1947. The", "1947 and the"))) == (
        "words deleted",
        "sentences split",
    )
    assert name_edits(passage(SOURCE, SOURCE.replace("Amina", "She"))) == ("pronoun and noun exchanged",)


def test_swapped_sentences_are_one_reordering():
    first, second = SOURCE.split(". ")
    assert count_edits(passage(f"{second} {first}.")) == {"reordered": 1}


def test_half_the_words_or_fewer_are_a_summary():
    assert "summarised" in name_edits(passage("Amina repaired the turbine before winter."))


def test_a_pronoun_is_known_in_urdu_too():
    source = "استاد نے گاؤں کے بچوں کو نئی کتابیں دی ہیں۔"
    assert name_edits(passage(source.replace("استاد", "انہوں"), source)) == ("pronoun and noun exchanged",)


def test_a_translation_is_not_accused_of_what_translating_does():
    source = "Amina reparó la turbina rota en 1947. El valle tuvo luz eléctrica antes del invierno."
    links = (Link(0, 42, 0, 37), Link(43, len(SOURCE), 38, len(source)))
    plain = Passage(0, len(SOURCE), SOURCE, "s", 0, len(source), source, "translation", sentences=links)
    plain = replace(plain, language="en", source_language="es")
    assert name_edits(plain) == ()
    joined = replace(
        plain, text=SOURCE.replace(". T", ", t"), sentences=(Link(0, len(SOURCE), 0, len(source)),)
    )
    assert name_edits(joined) == ("sentences joined",)
    assert name_edits(replace(plain, source_text=source.replace("1947", "mayo"))) == ("date completed",)
