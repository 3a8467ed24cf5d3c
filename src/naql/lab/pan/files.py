"""Reading PAN's files: the list of pairs, and XML with one file per pair or per document."""

import os
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

from naql.core.document import Span
from naql.core.errors import InputError
from naql.intake.plain import read_text
from naql.lab.pan.annotation import AnnotatedFile, Annotation, Pair

CASE = "plagiarism"
DETECTION = "detected-plagiarism"


def read_pairs(path: str | os.PathLike[str]) -> list[Pair]:
    """Each line names a suspicious file and a source file. A pair that is listed twice comes once."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: no such pairs file")
    pairs: dict[Pair, None] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = line.strip()  # noqa: PLW2901
        names = [name.strip() for name in line.split("\t") if name.strip()] if "\t" in line else line.split()
        if any(PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts for name in names):
            raise InputError(
                f"{path}, line {number}: a name must be that of a file in its folder, not a path outside it"
            )
        if len(names) == 2:
            pairs[Pair(*names)] = None
        elif names:
            raise InputError(
                f"{path}, line {number}: expected two file names, the suspicious one and the source, "
                f"parted by a space or a tab, but found {len(names)}"
            )
    if not pairs:
        raise InputError(f"{path}: lists no pairs")
    return list(pairs)


def read_folder(folder: str | os.PathLike[str], feature: str) -> list[AnnotatedFile]:
    """The features named `feature` (CASE or DETECTION), in every XML file in or below `folder`."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    # Names with a leading dot are the resource forks that macOS leaves in archives.
    paths = sorted(
        os.path.join(parent, name)  # noqa: PTH118
        for parent, _, names in os.walk(folder)
        for name in names
        if name.lower().endswith(".xml") and not name.startswith(".")
    )
    if not paths:
        raise InputError(f"{folder}: holds no XML files")
    return [read_file(Path(path), feature) for path in paths]


def read_file(path: Path, feature: str) -> AnnotatedFile:
    try:
        root = ElementTree.fromstring(path.read_bytes())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: malformed XML ({error})") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if root.tag != "document" or not root.get("reference"):
        raise InputError(f'{path}: not a PAN file, which begins with <document reference="...">')
    document = _file_name(root.attrib["reference"])
    about: dict[str, str] = {}
    annotations = []
    for element in root:
        if element.get("name") == "about":
            about.update(element.attrib)
        elif element.get("name") == feature:
            annotations.append(_annotation(path, document, element.attrib))
    return AnnotatedFile(path.name, str(path.parent), document, about, tuple(dict.fromkeys(annotations)))


def _annotation(path: Path, document: str, attributes: Mapping[str, str]) -> Annotation:
    source = _file_name(attributes.get("source_reference", ""))
    source_span = _span(path, attributes, "source") if source else Span(0, 0)
    return Annotation(document, _span(path, attributes, "this"), source, source_span, attributes)


def _span(path: Path, attributes: Mapping[str, str], side: str) -> Span:
    numbers = []
    for name in (f"{side}_offset", f"{side}_length"):
        value = attributes.get(name, "").strip()
        if not value.isdecimal():
            found = f"is {value!r}" if value else "is missing"
            raise InputError(f"{path}: a feature's {name} {found}, and must be a whole number, 0 or more")
        numbers.append(int(value))
    return Span(numbers[0], sum(numbers))


def _file_name(reference: str) -> str:
    """PAN refers to a file by its own name, whichever folder it is in."""
    return reference.rpartition("/")[2]
