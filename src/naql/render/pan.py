"""Passages as PAN's detection XML."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from naql.core.passage import Passage
from naql.core.version import __version__

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def detections_xml(name: str, passages: Iterable[Passage]) -> str:
    """Every passage of the document called `name`, whatever its attribution."""
    root = Element("document", reference=_NOT_XML.sub("\ufffd", name))
    for passage in passages:
        SubElement(
            root,
            "feature",
            name="detected-plagiarism",
            this_offset=str(passage.start),
            this_length=str(passage.span.length),
            source_reference=_NOT_XML.sub("\ufffd", passage.source),
            source_offset=str(passage.source_start),
            source_length=str(passage.source_span.length),
        )
    indent(root)
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by naql {__version__} -->\n'
    return f"{head}{tostring(root, encoding='unicode')}\n"
