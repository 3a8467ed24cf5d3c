"""Tells a file's format from its content, and reads it into a Document."""

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.plain import decode


def parse(name: str, data: bytes) -> Document:
    """The file's text and structure, with no name yet. Raises an InputError that gives the cause."""
    try:
        if data.startswith(b"%PDF"):
            import pdf_oxide

            pdf = pdf_oxide.PdfDocument.from_bytes(data)
            return Document("", "\n".join(pdf.extract_text(page) for page in range(len(pdf))))
        if data.startswith(b"PK"):
            from naql.intake import docx

            return docx.read(data)
    except Exception as error:
        raise InputError("the file is damaged or cut short. Ask for a new copy") from error
    return Document("", decode(data))
