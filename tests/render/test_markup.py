import lxml.html
from hypothesis import given
from hypothesis import strategies as st

from naql.render.html.markup import Wrap, paragraphs


def parsed(text, code="en", layers=(), origin=0):
    return list(lxml.html.fragment_fromstring(paragraphs(text, code, layers, origin), create_parent=True))


@given(st.text("ab ب🌊<&>\r\n\t\x00", max_size=60), st.sets(st.integers(0, 60), max_size=6))
def test_every_character_is_found_at_its_offset_and_marked_as_asked(text, cuts):
    cuts = sorted(cuts)
    spans = list(zip(cuts[::2], cuts[1::2], strict=False))
    marks = [Wrap(start + 7, end + 7, "<mark>", "</mark>") for start, end in spans]
    shown = parsed(text, layers=[marks], origin=7)

    def visible(string):
        return "".join(string.replace("\x00", " ").split())

    for paragraph in shown:
        start, content = int(paragraph.get("data-at")) - 7, paragraph.text_content()
        assert all(one in (other, " ") for one, other in zip(content, text[start:], strict=False))
    assert visible("".join(paragraph.text_content() for paragraph in shown)) == visible(text)
    marked = "".join(mark.text_content() for paragraph in shown for mark in paragraph.iter("mark"))
    assert visible(marked) == visible("".join(text[start:end] for start, end in spans))


def test_hard_wrapped_lines_flow_on_but_a_heading_keeps_its_line():
    line = "These words fill a line of the usual width in a plain text file, and"
    shown = parsed(f"Heading\n{line}\n{line}\nend.\n{line}")
    assert [len(paragraph.text_content().split()) for paragraph in shown] == [1, 31, 15]


def test_each_paragraph_runs_in_the_direction_of_most_of_its_words():
    shown = parsed("BBC کے مطابق پانی کم ہے\n\nThe word کاریز means a tunnel\n\n1947", "ur")
    assert [(each.get("lang"), each.get("dir")) for each in shown] == [
        ("ur", "rtl"),
        ("und", "ltr"),
        ("ur", "rtl"),
    ]
