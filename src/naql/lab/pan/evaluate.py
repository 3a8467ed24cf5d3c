"""Scoring detections against a corpus's truth, overall and by kind of case."""

import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from naql.lab.pan.annotation import AnnotatedFile, Annotation
from naql.lab.pan.files import CASE, DETECTION, read_folder, read_pairs
from naql.lab.pan.measures import Scores, counterparts, score

LENGTH_BOUNDS = (300, 1000, 3000)
LENGTH_NAMES = ("under 300 characters", "300 to 999", "1,000 to 2,999", "3,000 or more")


@dataclass(frozen=True)
class Evaluation:
    overall: Scores
    by_obfuscation: dict[str, Scores]
    by_language_pair: dict[str, Scores]
    by_length: dict[str, Scores]
    clean: int
    """How many truth files, each for a pair or a document, hold no case."""
    clean_flagged: int
    notes: tuple[str, ...] = ()

    @property
    def clean_flagged_share(self) -> float:
        return self.clean_flagged / (self.clean or 1)


def read_truth(folder: str | os.PathLike[str]) -> list[AnnotatedFile]:
    return read_folder(folder, CASE)


def evaluate(truth: Sequence[AnnotatedFile], detections: Iterable[Annotation]) -> Evaluation:
    """A detection counts in the group of each case that it overlaps.

    A false one counts by its own length, and by the obfuscation and languages of its pair's truth file.
    """
    found = list(dict.fromkeys(detections))
    cases = [case for file in truth for case in file.annotations]
    overlapped = counterparts(found, cases)
    files = {file.name if file.is_of_pair else file.document: file for file in truth}

    def file_of(one: Annotation) -> AnnotatedFile | None:
        return files.get(one.pair.file_name) or files.get(one.document)

    def by(
        label: Callable[[Annotation], str], of_false: Callable[[Annotation], set[str]]
    ) -> dict[str, Scores]:
        groups: dict[str, tuple[list[Annotation], list[Annotation]]] = defaultdict(lambda: ([], []))
        for case in cases:
            groups[label(case)][0].append(case)
        for detection, its_cases in zip(found, overlapped, strict=True):
            for name in {label(case) for case in its_cases} or of_false(detection):
                groups[name][1].append(detection)
        return {name: score(*groups[name]) for name in sorted(groups) if groups[name][0]}

    by_folder = _obfuscation_of_folders(truth)

    def obfuscations(detection: Annotation) -> set[str]:
        file = file_of(detection)
        return (_labels(file, _obfuscation) or by_folder.get(file.folder, set())) if file else set()

    def languages(detection: Annotation) -> set[str]:
        file = file_of(detection)
        return (_labels(file, _case_languages) or {_languages(file.about)}) if file else set()

    by_length = by(_length, lambda detection: {_length(detection)})
    flagged = {file.name for file in map(file_of, found) if file and not file.annotations}
    return Evaluation(
        overall=score(cases, found),
        by_obfuscation=by(_obfuscation, obfuscations),
        by_language_pair=by(_case_languages, languages),
        by_length={name: by_length[name] for name in LENGTH_NAMES if name in by_length},
        clean=sum(not file.annotations for file in truth),
        clean_flagged=len(flagged),
    )


def evaluate_folders(truth: str | os.PathLike[str], detections: str | os.PathLike[str]) -> Evaluation:
    """Where the truth has a `pairs` file, the files of other pairs are left out: it says nothing of them."""
    true_files, files = read_truth(truth), read_folder(detections, DETECTION)
    notes = []
    if (pairs := Path(truth) / "pairs").is_file():
        listed = {pair.file_name for pair in read_pairs(pairs)}
        kept = [file for file in files if not file.is_of_pair or file.name in listed]
        if len(kept) < len(files):
            notes.append(f"Left out {len(files) - len(kept):,} files of pairs that {pairs} does not list.")
        files = kept
    covered = {file.name for file in files} | {file.document for file in files if not file.is_of_pair}
    documents = {file.document for file in files}
    if missing := sum(
        not ({file.name, file.document} & covered if file.is_of_pair else file.document in documents)
        for file in true_files
    ):
        notes.append(f"{missing:,} truth files have no file of detections, which counts as finding nothing.")
    if not any(file.annotations for file in true_files):
        notes.append(f'{truth} holds no feature named "{CASE}".')
    if not any(file.annotations for file in files):
        notes.append(f'{detections} holds no feature named "{DETECTION}".')
    found = (detection for file in files for detection in file.annotations)
    return replace(evaluate(true_files, found), notes=tuple(notes))


def _labels(file: AnnotatedFile, label: Callable[[Annotation], str]) -> set[str]:
    return {label(case) for case in file.annotations}


def _obfuscation_of_folders(truth: Iterable[AnnotatedFile]) -> dict[str, set[str]]:
    """PAN scores a folder of one obfuscation as a whole, its clean pairs included."""
    kinds: dict[str, set[str]] = defaultdict(set)
    for file in truth:
        kinds[file.folder] |= _labels(file, _obfuscation)
    return {folder: names for folder, names in kinds.items() if len(names) == 1}


def _obfuscation(case: Annotation) -> str:
    return case.obfuscation


def _length(annotation: Annotation) -> str:
    return LENGTH_NAMES[bisect_right(LENGTH_BOUNDS, annotation.span.length)]


def _case_languages(case: Annotation) -> str:
    return _languages(case.attributes)


def _languages(attributes: Mapping[str, str]) -> str:
    source = attributes.get("source_language")
    this = attributes.get("this_language") or attributes.get("language")
    return f"{source} to {this}" if source and this else "unlabelled"
