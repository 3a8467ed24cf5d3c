"""A Report as JSON."""

import json
from dataclasses import asdict, fields
from typing import Any

from naql.core.passage import Passage
from naql.core.report import DocumentReport, Report

SCHEMA = 1


def report_data(report: Report) -> dict[str, Any]:
    data = {
        "schema": SCHEMA,
        "settings": asdict(report.settings),
        "documents": [_document_data(document) for document in report.documents],
        "warnings": list(report.warnings),
        "unread_sources": list(report.unread_sources),
    }
    if report.groups is not None:
        data["groups"] = [list(group) for group in report.groups]
    return data


def report_json(report: Report) -> str:
    # Indenting would put each of a thesis's 400,000 link offsets on a line of its own.
    return json.dumps(report_data(report), ensure_ascii=False) + "\n"


def _document_data(document: DocumentReport) -> dict[str, Any]:
    return {
        "name": document.name,
        "status": document.status,
        "language": document.language,
        "words": document.words,
        "similarity": document.similarity,
        "sources": [source._asdict() for source in document.sources],
        "passages": [_passage_data(passage) for passage in document.passages],
        "disguises": [asdict(disguise) for disguise in document.disguises],
        "left_out": list(document.left_out),
        "set_aside": list(document.set_aside),
        "warnings": list(document.warnings),
    }


def _passage_data(passage: Passage) -> dict[str, Any]:
    return {field.name: getattr(passage, field.name) for field in fields(passage)}
