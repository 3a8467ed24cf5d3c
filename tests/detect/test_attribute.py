from pathlib import Path

import pytest
from made_files import docx, paragraph, read, run

import naql

SOURCES = Path(__file__).parents[2] / "examples" / "sources"


def paragraphs(name):
    return (SOURCES / name).read_text(encoding="utf-8").strip().split("\n\n")[1:]


FIRST, COPY, THIRD = paragraphs("stepwells.txt")
SOURCE = f"{FIRST}\n\n{COPY}\n\n{THIRD}"
BEFORE = "My aunt once took me to see a ruin behind her bus station, and I have thought about it ever since."
AFTER = "I doubt that anyone will feel like this about our plastic tank, useful as that is in a hot June."
PRESS = (
    "The council voted on Tuesday to drain the northern reservoir before winter. "
    '"We cannot keep patching a wall that was built for half this load," the chief engineer said. '
    'Farmers downstream called the plan "a reckless gamble with the harvest" and promised to appeal.'
)
ENTRIES = (
    "Aldous, P. and Brandt, K. (2011). The effect of the monsoon on the depth of wells in the west of India. "
    "Journal of Dry Lands, 14(2), 101-119.\n\n"
    "Corvin, Maya. Stairs to Water: A History. Lantern Press, 1998.\n\n"
    "[3] Water Board. Annual survey of village tanks. 2020. https://example.org/survey"
)


def check(essay, source=SOURCE, **options):
    document = naql.Document("essay", essay) if isinstance(essay, str) else essay
    return naql.check(document, against=naql.Document("source", source), lexical=True, **options).documents[0]


def labels(*arguments, **options):
    return [passage.attribution for passage in check(*arguments, **options).passages]


@pytest.mark.parametrize(
    "marks", ["“”", '""', "‘’", "''", "«»", "„“", "»«", '“"', ("« ", " »"), ("``", "''")]
)
def test_a_quotation_stays_visible_and_does_not_count(marks):
    report = check(f"{BEFORE} One guide says, {marks[0]}{COPY}{marks[1]} {AFTER}")
    assert ([passage.attribution for passage in report.passages], report.similarity) == (["quoted"], 0)


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("karez-ur.txt", "”“"),
        ("karez-ur.txt", ("’’", "‘‘")),
        ("yakhchal-fa.txt", "«»"),
        ("johad-hi.txt", "‘’"),
        ("floating-gardens-bn.txt", "“”"),
        ("suonen-de.txt", "„“"),
        ("atrapanieblas-es.txt", "«»"),
    ],
)
def test_each_language_has_its_own_marks(name, marks):
    copied, *rest = paragraphs(name)
    assert labels(f"{rest[-1]} {marks[0]}{copied}{marks[1]}", copied) == ["quoted"]
    assert labels(f"{rest[-1]} {copied}", copied) == ["none"]


def test_an_apostrophe_does_not_end_a_quotation():
    source = COPY.replace("the street", "the traders' street").replace("the carving", "the well's carving")
    assert labels(f"{BEFORE} '{source}' {AFTER}", source) == ["quoted"]


@pytest.mark.parametrize("reopening", ["“", ""])
def test_a_quotation_may_run_over_several_paragraphs(reopening):
    assert set(labels(f"{BEFORE}\n\n“{COPY}\n\n{reopening}{THIRD}”\n\n{AFTER}")) == {"quoted"}


@pytest.mark.parametrize(
    "essay",
    [
        f"{BEFORE} “{COPY} {AFTER}",
        f'{BEFORE} {COPY}" {AFTER}',
        f'"{BEFORE} {COPY} It is "odd" to me. {AFTER}',
        f'They are "old" ones. {COPY} They are "deep" too.',
        f'"{BEFORE}\n\n{COPY}\n\n{AFTER} It has a 6" pipe.',
        f"'Twas long ago. {BEFORE} {BEFORE} {COPY} {AFTER} {AFTER} Ask the neighbours' cat.",
    ],
    ids=range(6),
)
def test_stray_marks_hide_nothing(essay):
    assert labels(essay) == ["none"]


def test_hidden_quotation_marks_hide_nothing_and_are_reported():
    white = '<w:color w:val="FFFFFF"/>'
    report = check(read("a.docx", docx(paragraph(run("“", white) + run(COPY) + run("”", white)))))
    assert report.similarity == 1
    assert [disguise.detail for disguise in report.disguises] == ["white text: “", "white text: ”"]


@pytest.mark.parametrize(
    "copy", [PRESS, PRESS.replace(' "', " “").replace('" ', "” "), PRESS[PRESS.index('"') :]]
)
def test_a_copy_that_holds_the_sources_own_quotations_is_one_copy(copy):
    assert labels(f"{BEFORE} {copy} {AFTER}", PRESS) == ["none"]


def test_a_speakers_words_that_the_source_also_quotes_are_a_quotation():
    said = '"We cannot keep patching a wall that was built for half this load," the chief engineer said.'
    assert labels(f"{BEFORE} {said} {AFTER}", PRESS) == ["quoted"]


@pytest.mark.parametrize("marks", ["“”", '""'])
def test_a_quotation_may_hold_the_sources_own_quotations(marks):
    assert labels(f"{BEFORE} {marks[0]}{PRESS}{marks[1]} {AFTER}", PRESS) == ["quoted"]


@pytest.mark.parametrize("marks", ["“”", '""'])
def test_a_quotation_may_begin_in_the_middle_of_one_of_the_sources(marks):
    excerpt = PRESS[PRESS.index("a wall") :]
    assert labels(f"{BEFORE} {marks[0]}{excerpt}{marks[1]} {AFTER}", PRESS) == ["quoted"]
    assert labels(f"{BEFORE} {excerpt} {AFTER}", PRESS) == ["none"]


def test_only_the_part_within_the_marks_is_quoted():
    quoted = COPY[COPY.index("Pillared") : COPY.index(" Merchants")]
    essay = f"{BEFORE} {COPY.replace(quoted, f'“{quoted}”')} {AFTER}"
    parts = check(essay).passages
    assert [part.attribution for part in parts] == ["none", "quoted", "none"]
    assert [part.words for part in parts] == [11, 25, 20]
    for part in parts:
        assert part.text == essay[part.start : part.end]
        assert part.source_text == SOURCE[part.source_start : part.source_end]
        assert part.source_text.strip(".") == part.text.strip("“”.")
        assert all(part.start <= link.start < part.end for link in part.links + part.sentences)


@pytest.mark.parametrize(
    "essay",
    [
        f"{BEFORE}\n\n> {COPY}\n\n{AFTER}",
        f"{BEFORE} One guide says:\n\n    {COPY}\n\n{AFTER}",
        read("a.docx", docx(paragraph(BEFORE) + paragraph(COPY, '<w:pStyle w:val="IntenseQuote"/>'))),
        read("a.html", f"<p>{BEFORE}<blockquote>{COPY}</blockquote>".encode()),
    ],
    ids=range(4),
)
def test_a_block_quotation_needs_no_marks(essay):
    assert labels(essay) == ["quoted"]


def test_an_indented_first_line_is_no_quotation():
    assert labels(f"\t{BEFORE}\n\t{COPY}\n\t{AFTER}") == ["none"]


@pytest.mark.parametrize(
    "cited",
    [
        f"{COPY[:-1]} (Corvin, 1998).",
        f"{COPY} (Corvin 41)",
        f"{COPY[:-1]} [3].",
        f"{COPY}²",
        f"{COPY} (کوروِن، ۱۹۹۸)",
        f"Corvin (1998, p. 41) notes: {COPY}",
    ],
    ids=range(6),
)
def test_a_citation_without_marks_is_cited_and_still_counts(cited):
    report = check(f"{BEFORE} {cited} {AFTER}")
    assert [passage.attribution for passage in report.passages] == ["cited"]
    assert report.similarity > 0.5


def test_a_citation_that_came_with_the_copy_or_belongs_elsewhere_is_not_the_writers():
    source = f"{COPY[:-1]} (Corvin, 1998)."
    assert labels(f"{BEFORE} {source} {AFTER}", source) == ["none"]
    assert labels(f"{COPY} {AFTER[:-1]} (Aldous, 2011).") == ["none"]


@pytest.mark.parametrize(
    "heading",
    [
        "References",
        "7. WORKS CITED:",
        "Literaturverzeichnis",
        "Bibliografía",
        "حوالہ جات",
        "منابع",
        "संदर्भ",
        "তথ্যসূত্র",
    ],
)
def test_entries_under_a_bibliographys_heading_do_not_count(heading):
    report = check(f"{BEFORE}\n\n{heading}\n\n{ENTRIES}", f"{SOURCE}\n\n{ENTRIES}")
    assert ({passage.attribution for passage in report.passages}, report.similarity) == ({"bibliography"}, 0)


def test_entries_in_urdu_do_not_count():
    entries = "1۔ نسیم بلوچ، کاریز کی تاریخ، کوئٹہ: چراغ اکادمی، 1998، ص 41\n"
    entries += "2۔ سارہ کاکڑ، پانی اور سماج، لاہور: مکتبہ نو، 2011"
    assert set(labels(f"{paragraphs('karez-ur.txt')[0]}\n\nکتابیات\n{entries}", entries)) == {"bibliography"}


@pytest.mark.parametrize("parting", ["\n\n", " "])
def test_prose_under_a_references_heading_still_counts(parting):
    prose = f"In 1998, {COPY}"
    assert labels(f"{BEFORE}\n\nReferences\n\n{prose}") == ["none"]
    report = check(f"{BEFORE}\n\nReferences\n\n{ENTRIES}{parting}{COPY}")
    assert sum(passage.words for passage in report.passages if passage.counts) >= 45


def test_the_template_does_not_count_but_a_copy_beside_it_does():
    report = check(f"{FIRST}\n\n{COPY}\n\n{AFTER}", template=naql.Document("assignment", FIRST))
    assert [(passage.attribution, passage.text) for passage in report.passages] == [
        ("template", FIRST),
        ("none", COPY),
    ]


def test_a_translation_may_be_quoted_or_be_the_template():
    urdu = paragraphs("karez-ur.txt")[1]
    english = (
        (SOURCES.parent / "essays" / "translated-from-urdu.txt").read_text(encoding="utf-8").split("\n\n")[2]
    )

    def attributions(essay, **options):
        report = naql.check(naql.Document("essay", essay), against=naql.Document("source", urdu), **options)
        return [passage.attribution for passage in report.documents[0].passages]

    assert attributions(f"{BEFORE} {english}") == ["none"]
    assert attributions(f"{BEFORE} “{english}”") == ["quoted"]
    assert attributions(f"{BEFORE} {english}", template=naql.Document("assignment", urdu)) == ["template"]


def test_a_phrase_shared_with_the_template_does_not_split_a_copy():
    template = naql.Document("assignment", "Were they more than a supply of water? Discuss.")
    assert labels(f"{BEFORE} {COPY}", template=template) == ["none"]


def test_an_essay_that_is_mostly_quotation_says_so():
    assert "mostly quotation" in check(f"{BEFORE} “{COPY}”").warnings[0]
    assert not check(f"{BEFORE} {AFTER} “{COPY[:55]}” {AFTER}").warnings


def test_marks_that_rewording_shifted_hide_no_dialogue():
    sentences = SOURCE.replace("\n\n", " ").split(". ")
    story = " ".join(f'"{sentence}," said the guide.' for sentence in sentences)
    reworded = story.replace(" the ", " that ").replace('"', "")
    middle = len(reworded) // 2
    start, end = reworded.index(" ", middle - 150), reworded.index(" ", middle + 150)
    essay = f'{reworded[:start]} "{reworded[start + 1 : end]}"{reworded[end:]}'
    assert labels(essay, story) == ["none"]
