"""DOCX, ODT, RTF, EPUB, HTML and Markdown give the text that a reader sees."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_files import docx, epub, odt, paragraph, read, run

from naql.core.errors import InputError
from naql.intake import html, rtf

WHITE = '<w:color w:val="FFFFFF"/>'
BODY = "The body of the essay leads up to it:"


def quotes(document):
    return [span.of(document.text) for span in document.block_quotes]


def hidden(document):
    return [(disguise.start, disguise.detail) for disguise in document.disguises]


def test_docx_is_read_as_it_stands_after_tracked_changes():
    changed = (
        f"{run('It ')}<w:del><w:r><w:delText>was </w:delText></w:r></w:del><w:ins>{run('is ')}</w:ins>"
        f"<w:moveFrom>{run('there')}</w:moveFrom>"
    )
    body = paragraph(changed, "<w:rPr><w:del/></w:rPr>") + paragraph(f"<w:moveTo>{run('here')}</w:moveTo>")
    assert read("a.docx", docx(body)).text == "It is here"


def test_docx_tables_boxes_and_notes_are_read_once_and_part_no_sentence():
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    choices = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchor = f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>"
    field = "<w:r><w:instrText>PAGE</w:instrText></w:r>"
    mark = '<w:r><w:footnoteReference w:id="5"/></w:r>'
    body = paragraph(f"{run('One ')}{anchor}{field}<w:hyperlink>{run('two.')}</w:hyperlink>{mark}")
    body += f"<w:tbl><w:tr><w:tc>{paragraph('Left')}</w:tc><w:tc>{paragraph('Right')}</w:tc></w:tr></w:tbl>"
    notes = "".join(f'<w:footnote w:id="{n}">{paragraph(f"Note {n}.")}</w:footnote>' for n in (4, 5))
    document = read("a.docx", docx(body, footnotes=notes))
    assert document.text.split("\n\n") == ["One two.¹", "Boxed.", "Left", "Right", "¹ Note 5."]


@pytest.mark.parametrize(
    ("look", "text", "detail"),
    [
        ("<w:vanish/>", "onetwo", "hidden text: “x"),
        (WHITE, "one two", "white text: “x"),
        ('<w:color w:val="FEFEFD"/>', "one two", "white text: “x"),
        ('<w:sz w:val="2"/>', "onetwo", "tiny text: “x"),
        ('<w:rStyle w:val="Child"/>', "one two", "white text: “x"),
    ],
)
def test_docx_text_that_cannot_be_seen_is_left_out_and_reported(look, text, detail):
    styles = (
        f'<w:style w:styleId="Parent"><w:rPr>{WHITE}</w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Parent"/></w:style>'
    )
    document = read(
        "a.docx", docx(paragraph(run("one") + run("“", look) + run("x", look) + run("two")), styles=styles)
    )
    assert (document.text, hidden(document)) == (text, [(3, detail)])


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run("shown", WHITE + '<w:highlight w:val="darkBlue"/>')),
        paragraph(run("shown", WHITE), '<w:shd w:fill="000080"/>'),
        '<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill="222222"/></w:tcPr>'
        f"{paragraph(run('shown', WHITE))}</w:tc></w:tr></w:tbl>",
        paragraph(run("shown", '<w:vanish w:val="0"/>')),
    ],
    ids=["highlight", "paragraph", "cell", "switched off"],
)
def test_docx_white_text_on_a_dark_ground_is_not_hidden(body):
    document = read("a.docx", docx(body))
    assert (document.text, document.disguises) == ("shown", ())


def test_a_docx_of_nothing_but_hidden_text_says_so():
    assert read("a.docx", docx(paragraph(run("one", WHITE)))).warnings == ("all of its text is hidden",)


def test_docx_block_quotations_are_known_by_style_or_indent():
    indent = '<w:ind w:left="720"/>'
    body = (
        paragraph("Abstract") + paragraph("A summary.", indent) + paragraph(BODY)
        + paragraph("Styled", '<w:pStyle w:val="Quote"/>') + paragraph("Set in", indent)
        + paragraph("Listed", indent + "<w:numPr/>")
    )  # fmt: skip
    assert quotes(read("a.docx", docx(body))) == ["Styled", "Set in"]
    assert quotes(read("a.docx", docx(paragraph(BODY, indent) * 3))) == []


def test_docx_in_a_legacy_hindi_font_does_not_pass_for_checked():
    document = read("a.docx", docx(paragraph(run("ikuh dk egRo", '<w:rFonts w:ascii="Kruti Dev 010"/>'))))
    assert document.status == "partly-read"
    assert "Convert it to Unicode" in document.warnings[0]


def test_docx_with_text_embedded_in_another_format_does_not_pass_for_checked():
    assert read("a.docx", docx(paragraph("One") + "<w:altChunk/>")).status == "partly-read"
    assert "save it again" in read("a.docx", docx("<w:altChunk/>")).warnings[0]


def test_odt_is_read_as_a_reader_sees_it():
    styles = '<style:style style:name="W"><style:text-properties fo:color="#ffffff"/></style:style>'
    body = (
        "<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>"
        '<text:p>One<text:span text:style-name="W">x</text:span>two<text:s/>three.<text:note>'
        "<text:note-citation>1</text:note-citation><text:note-body><text:p>Note.</text:p></text:note-body>"
        "</text:note><office:annotation><text:p>comment</text:p></office:annotation>"
        "<draw:frame><draw:text-box><text:p>Boxed.</text:p></draw:text-box></draw:frame> Four.</text:p>"
        '<text:p text:style-name="Quotations">Quoted.</text:p>'
        "<table:table><table:table-row><table:table-cell><text:p>Cell</text:p></table:table-cell>"
        "</table:table-row></table:table>"
    )
    document = read("a.odt", odt(body, styles))
    assert document.text.split("\n\n") == ["One two three.¹ Four.", "Boxed.", "Quoted.", "Cell", "¹ Note."]
    assert (quotes(document), hidden(document)) == (["Quoted."], [(3, "white text: x")])


def test_rtf_is_read_as_a_reader_sees_it():
    data = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}{\f1\fcharset178 Naskh;}}"
        rb"{\colortbl;\red255\green255\blue255;}{\stylesheet{\s3 Quote;}}{\info{\title T}}{\header Head\par}"
        rb"Caf\'e9{\cf1 x}{\deleted gone }two{\v secret}.{\*\footnote Note.}{\pict\bin3 }{\}\par "
        rb"\s3 {\f1\'c2\'c8} \u2346?\u2366\'3f \uc0\u-10179\u-8704\par\pard "
        rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt Link}}\cell"
        rb"{\shp{\*\shpinst{\sp{\sn a}}{\shptxt Boxed.}}}}"
    )
    document = read("a.rtf", data)
    assert document.text.split("\n\n") == ["Café two.¹", "آب पा 😀", "Link", "Boxed.", "¹ Note."]
    assert (document.status, quotes(document)) == ("checked", ["آب पा 😀"])
    assert hidden(document) == [(4, "white text: x"), (8, "hidden text: secret")]


def test_rtf_that_is_cut_short_says_so():
    document = read("a.rtf", rb"{\rtf1 one {\b two")
    assert (document.status, document.text) == ("partly-read", "one two")


def test_html_is_read_as_a_reader_sees_it():
    data = (
        b"<title>T</title><style>.pale{color:#FFF}</style><script>x=1</script><h1>Head</h1>"
        b"<p>One<span class=pale>x</span>t<b>w</b>o\n  &amp; <!-- no -->three<sup>2</sup><i hidden>y</i>"
        b"<blockquote><p>Quoted</blockquote><table><tr><td>Left<td bgcolor=navy class=pale>Right</table>"
        b"</html>End"
    )
    document = read("a.html", data)
    assert document.text.split("\n\n") == ["Head", "One two & three²", "Quoted", "Left", "Right", "End"]
    assert quotes(document) == ["Quoted"]
    assert hidden(document) == [(9, "white text: x"), (22, "hidden text: y")]


def test_html_loses_nothing_silently_however_deep_it_nests():
    document = read("a.html", b"<div>" * 5000 + b"deep" + b"</div>" * 5000 + b"after")
    assert document.text == "deep\n\nafter" or "nested too deeply" in document.warnings[0]


def test_markdown_loses_its_signs_and_keeps_its_notes():
    source = "# Head\n\nOne **t**wo [link](http://x.y) <style> on.[^n]\n\n> Quoted\n\n"
    source += "|a|b|\n|-|-|\n|c|d|\n\n[^n]: Note."
    document = read("a.md", source.encode())
    assert document.text.split("\n\n") == ["Head", "One two link <style> on.¹", "Quoted", *"abcd", "¹ Note."]
    assert quotes(document) == ["Quoted"]


def test_epub_chapters_come_in_the_order_of_the_spine():
    assert read("a.epub", epub({"z": "<p>First</p>", "a": "<p>Second</p>"})).text == "First\n\nSecond"


RTF_TOKENS = (
    "{ } \\* \\par \\u \\u-5 \\u55357 \\uc-2 \\'e9 \\'x \\bin-4 \\bin9 \\cf9 \\red999 \\v \\f1 "
    "\\fcharset128 ; word "
    "\\footnote \\shptxt \\colortbl \\stylesheet \\ansicpg0 \\ansicpg65001 \\li900 \\fs1 \\pard \\ \n"
)
HTML_TOKENS = (
    "<p> </p> <blockquote> <sup>3 <q> </q> <br> <pre> <style>p{color:#fff}@x{{ </style> <i\thidden> "
    "<script> & "
    "<b\tstyle='font-size:0;color:rgb(999,0,0)'> <p\tstyle=margin-left:9em> word é \0 <!-- <a:b> </html>"
)


def assert_offsets_fit(document):
    assert all(0 <= start <= end <= len(document.text) for start, end in document.block_quotes)
    assert all(0 <= disguise.start <= len(document.text) for disguise in document.disguises)


@given(st.lists(st.sampled_from(RTF_TOKENS.split(" ")), min_size=20, max_size=200), st.binary(max_size=20))
def test_no_rtf_breaks_the_parser(tokens, noise):
    assert_offsets_fit(rtf.read(b"{\\rtf1 " + " ".join(tokens).encode() + noise))


@given(st.lists(st.sampled_from(HTML_TOKENS.split(" ")), max_size=100))
def test_no_html_breaks_the_parser(tokens):
    assert_offsets_fit(html.read("".join(tokens)))


def test_rtf_groups_may_not_nest_without_end():
    with pytest.raises(InputError, match="groups inside one another"):
        rtf.read(b"{\\rtf1 " + b"{" * 5000)
