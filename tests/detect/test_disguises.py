from pathlib import Path

import pytest

from naql.core.document import Document
from naql.detect.disguises import find_disguises
from naql.text.analysis import analyse

SOURCES = Path(__file__).parents[2] / "examples" / "sources"
HONEST = "This is an honest sentence about the water in the wells. " * 4
COPY = "Merchants and queens paid for the carving"


def found(text):
    return find_disguises(analyse(Document("essay", text)))


@pytest.mark.parametrize(
    ("tampered", "kind", "named"),
    [
        (COPY.translate(str.maketrans("aeo", "аео")), "look-alike letters", "Cyrillic letters in 7 words"),
        ("fοr", "look-alike letters", "Greek letters"),
        ("𝖼arving", "look-alike letters", "mathematical"),
        ("кoлoдец", "look-alike letters", "Latin letters"),
        ("Mer\u200bchants and que\u200bens", "invisible characters", "zero width space) in 2 words"),
        ("car\u200dving", "invisible characters", "U+200D"),
        ("\xad".join("carving"), "invisible characters", "soft hyphen"),
        ("کار\u200bیز", "invisible characters", "U+200B"),
    ],
)
def test_a_disguise_is_reported_with_its_place(tampered, kind, named):
    text = f"{HONEST}{tampered}. {HONEST}"
    [disguise] = found(text)
    assert (disguise.kind, text[disguise.start : disguise.end]) == (kind, tampered)
    assert named in disguise.detail


def test_places_far_apart_are_reported_apart():
    assert len(found(f"quееns {HONEST} quееns")) == 2


@pytest.mark.parametrize(
    "text",
    [
        *(path.read_text(encoding="utf-8") for path in sorted(SOURCES.iterdir())),
        "क्\u200dष और र्\u200dय, র\u200d্যাব, نمی\u200cخواسته\u200cاند, خوب\u200cصورت\u200fہے",
        HONEST + "Cells of 5 μm made TNFα, Aβ and ρgh, so α = ν and 𝑥 = 𝑎𝑏.",
        HONEST + "The Russian word is колодец, а рек сор, and němьci is older.",
        HONEST + "A Wasser\xadleitungs\xadbau\xadmeister, a family 👨\u200d👩\u200d👧 and ﬁne ǆ.",
        "น้ำ\u200bฝน\u200bตก",
    ],
    ids=range(12),
)
def test_what_spelling_and_science_need_is_not_flagged(text):
    assert found(text) == []
