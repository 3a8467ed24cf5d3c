"""Small files of each format, written by hand so that a test shows the markup that it is about."""

import io
import textwrap
import zipfile
import zlib

from PIL import Image, ImageDraw, ImageFont

from naql.intake.entry import Entry

WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
OFFICE = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "office": "office", "text": "text", "style": "style", "table": "table", "draw": "drawing",
        "fo": "xsl-fo-compatible",
    }.items()
)  # fmt: skip


def read(name, data):
    return Entry(name, None, data).read()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, layout=""):
    return f"<w:p><w:pPr>{layout}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def docx(body, **parts):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = "".join(
        f'<Relationship Id="{name}" Type="{kinds}/{name}" Target="{name}.xml"/>' for name in parts
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()},
        }
    )


def odt(body, styles=""):
    content = (
        f"<office:document-content {OFFICE}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(chapters, **others):
    items = "".join(
        f'<item id="{n}" href="c%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in chapters
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/list.opf"/></container>',
            "book/list.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"book/c {name}.xhtml": f"<html><head><title/></head><body>{chapters[name]}</body></html>"
                for name in sorted(chapters)
            },
            **{f"META-INF/{name}.xml": xml for name, xml in others.items()},
        }
    )


def shown(text, x=72, y=700, size=12):
    """Content that draws one line in Helvetica."""
    escaped = text.replace("\\", "\\\\").replace("(", r"\(").replace(")", r"\)")
    return f"BT /F1 {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def set_in_lines(text, x=72, y=700, width=80):
    return "".join(shown(line, x, y - 14 * row) for row, line in enumerate(textwrap.wrap(text, width)))


def pdf(*pages, letters="", picture=None):
    """Pages are content streams. Fonts F2 and F3 give `letters` the codes from 1; code 255 has no width."""
    mapping = "".join(f"<{code:02X}> <{ord(letter):04X}>\n" for code, letter in enumerate(letters, 1))
    to_unicode = (
        "begincmap 1 begincodespacerange <00> <FF> endcodespacerange\n"
        f"{len(letters)} beginbfchar\n{mapping}endbfchar endcmap"
    )
    widths = f"/FirstChar 1/LastChar 255/Widths[{'500 ' * 254}0]/ToUnicode 4 0 R"
    fonts = "".join(f"/F{n}<</Type/Font/Subtype/TrueType/BaseFont/Made{n}{widths}>>" for n in (2, 3))
    images = f"/XObject<</Picture {5 + 2 * len(pages)} 0 R>>" if picture else ""
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        f"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>{fonts}>>{images}>>".encode(),
        _stream(to_unicode),
    ]
    for content in pages:
        box = "/MediaBox[0 0 612 792]/Resources 3 0 R"
        objects += [
            f"<</Type/Page/Parent 2 0 R{box}/Contents {len(objects) + 2} 0 R>>".encode(),
            _stream(content),
        ]
    if picture:
        kind = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8" % picture.size
        objects.append(_stream(zlib.compress(picture.tobytes())).replace(b"<<", b"<<" + kind, 1))
    data, table = b"%PDF-1.7\n", ["0000000000 65535 f \n"]
    for number, body in enumerate(objects, 1):
        table.append(f"{len(data):010} 00000 n \n")
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = f"trailer\n<</Size {len(table)}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
    return data + f"xref\n0 {len(table)}\n{''.join(table)}{trailer}".encode()


def _stream(content):
    """Text is packed; bytes are taken as packed already."""
    packed = content if isinstance(content, bytes) else zlib.compress(content.encode("cp1252"))
    return b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(packed), packed)


def picture_of(text):
    image = Image.new("L", (1400, 700), "white")
    ImageDraw.Draw(image).text(
        (80, 100), textwrap.fill(text, 70), font=ImageFont.load_default(32), spacing=14
    )
    return image


def scan(*texts, turned=0):
    """A PDF that holds only a picture of each text."""
    images = [picture_of(text).rotate(turned, expand=True) for text in texts]
    buffer = io.BytesIO()
    images[0].save(buffer, "PDF", resolution=200, save_all=True, append_images=images[1:])
    return buffer.getvalue()
