"""From a document's passages to its report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from naql.core.passage import Passage
from naql.core.report import DocumentReport
from naql.detect.attribute import attribute, quotation_warning
from naql.detect.disguises import find_disguises
from naql.detect.edits import name_edits
from naql.text.analysis import Text
from naql.text.languages import CODES, UNKNOWN, language

_SHARE_WORTH_A_WARNING = 0.1


def document_report(
    text: Text, passages: Sequence[Passage], templates: Sequence[Text] = (), left_out: Iterable[str] = ()
) -> DocumentReport:
    attributed = [
        replace(passage, edits=name_edits(passage)) for passage in attribute(text, list(passages), templates)
    ]
    warnings = (
        *text.document.warnings,
        quotation_warning(text, attributed),
        _language_warning(text, attributed),
    )
    return DocumentReport(
        name=text.document.name,
        status=text.document.status,
        text=text.document.text,
        language=text.language,
        words=len(text),
        passages=tuple(attributed),
        disguises=tuple(find_disguises(text)),
        left_out=tuple(left_out),
        warnings=tuple(filter(None, warnings)),
    )


def _language_warning(text: Text, passages: list[Passage]) -> str | None:
    runs = text.language_runs()
    used = {
        code
        for code in {code for code, _ in runs}
        if sum(run.length for other, run in runs if other == code) >= _SHARE_WORTH_A_WARNING * len(text)
    }
    used |= {code for passage in passages for code in (passage.language, passage.source_language)}
    names = sorted("this language" if code == UNKNOWN else language(code).name for code in used - set(CODES))
    if not names:
        return None
    return (
        f"naql has not been evaluated on {', '.join(names)}: it may miss more, so judge each match with care"
    )
