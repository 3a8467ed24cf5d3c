import pytest
from hypothesis import given
from hypothesis import strategies as st

from naql.core.document import Span
from naql.core.errors import InputError
from naql.lab.pan.annotation import Annotation, Pair
from naql.lab.pan.evaluate import evaluate_folders
from naql.lab.pan.files import CASE, read_folder, read_pairs
from naql.lab.pan.measures import score
from naql.lab.pan.scoreboard import as_data, as_text


def at(start, end, source_start, source_end, source="s.txt"):
    return Annotation("d.txt", Span(start, end), source, Span(source_start, source_end))


def feature(name, start, length, source="s.txt", extra=""):
    return (
        f'<feature name="{name}" this_offset="{start}" this_length="{length}" source_reference="{source}" '
        f'source_offset="{start}" source_length="{length}" {extra}/>'
    )


def save(path, document, *features):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'<document reference="{document}">{"".join(features)}</document>', encoding="utf-8")


def test_half_a_case_found_is_half_the_recall():
    assert score([at(0, 100, 0, 100)], [at(0, 50, 0, 50)]).macro == (1, 0.5, 1)


def test_a_case_found_in_three_pieces_halves_plagdet():
    pieces = [at(0, 30, 0, 30), at(30, 60, 30, 60), at(60, 90, 60, 90)]
    assert score([at(0, 90, 0, 90)], pieces).macro.plagdet == 0.5


@pytest.mark.parametrize("detection", [at(0, 100, 100, 200), at(0, 100, 0, 100, "other.txt")])
def test_a_detection_must_also_hit_the_right_place_in_the_right_source(detection):
    assert score([at(0, 100, 0, 100)], [detection]).macro.plagdet == 0


def test_macro_weighs_cases_and_micro_weighs_characters():
    scores = score([at(0, 10, 0, 10), at(100, 190, 100, 190)], [at(0, 10, 0, 10)])
    assert (scores.macro.recall, scores.micro.recall) == (0.5, 0.1)


def test_finding_nothing_is_perfect_only_where_there_is_nothing():
    assert score([], []).macro.plagdet == 1
    assert score([at(0, 9, 0, 9)], []).macro.plagdet == score([], [at(0, 9, 0, 9)]).macro.plagdet == 0


places = st.tuples(st.integers(0, 60), st.integers(1, 20), st.integers(0, 60), st.integers(1, 20))
annotations = st.lists(places.map(lambda p: at(p[0], p[0] + p[1], p[2], p[2] + p[3])), min_size=1, max_size=6)


@given(annotations, annotations)
def test_micro_recall_agrees_with_counting_sets_of_characters(cases, detections):
    def characters(one):
        return {("d", i) for i in range(*one.span)} | {("s", i) for i in range(*one.source_span)}

    shared = [characters(case) & characters(detection) for case in cases for detection in detections]
    found = set().union(*(both for both in shared if {side for side, _ in both} == {"d", "s"}))
    assert score(cases, detections).micro.recall == len(found) / len(set().union(*map(characters, cases)))


@pytest.fixture
def truth(tmp_path):
    labels = 'obfuscation="none" this_language="en" source_language="ur"'
    save(tmp_path / "truth/02/d-s.xml", "d.txt", feature(CASE, 0, 100, extra=labels))
    save(tmp_path / "truth/03/d-t.xml", "d.txt", feature(CASE, 200, 400, "t.txt", 'obfuscation="random"'))
    save(tmp_path / "truth/01/e-s.xml", "e.txt", '<feature name="about" language="en" source_language="ur"/>')
    return tmp_path / "truth"


@pytest.mark.parametrize("names", [("d-s.xml", "e-s.xml"), ("d.xml", "e.xml")])
def test_detections_score_alike_in_a_file_per_pair_or_per_document(truth, tmp_path, names):
    save(tmp_path / "found" / names[0], "d.txt", feature("detected-plagiarism", 0, 100))
    save(tmp_path / "found" / names[1], "e.txt", feature("detected-plagiarism", 0, 100))
    result = evaluate_folders(truth, tmp_path / "found")
    assert result.overall.macro == (0.5, 0.5, 1)
    assert result.by_obfuscation["none"].macro == (1, 1, 1)
    assert result.by_obfuscation["random"].macro.recall == 0
    assert result.by_language_pair["ur to en"].macro == (0.5, 1, 1)
    assert [scores.macro.recall for scores in result.by_length.values()] == [1, 0]
    assert (result.clean_flagged, result.clean) == (1, 1)
    assert "0.5000" in as_text(result)
    assert as_data(result)["macro"]["plagdet"] == 0.5


def test_one_part_of_a_corpus_is_scored_on_its_own_pairs(truth, tmp_path):
    (truth / "02/pairs").write_text("d.txt s.txt\n")
    save(tmp_path / "found/d-s.xml", "d.txt", feature("detected-plagiarism", 0, 100))
    save(tmp_path / "found/e-s.xml", "e.txt", feature("detected-plagiarism", 0, 100))
    result = evaluate_folders(truth / "02", tmp_path / "found")
    assert result.overall.macro.plagdet == 1
    assert "Left out 1" in result.notes[0]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "malformed XML"),
        ("<document reference='d.txt'><feature", "malformed XML"),
        ("<html/>", "not a PAN file"),
        (f"<document reference='d.txt'>{feature(CASE, -4, 9)}</document>", "source_offset is '-4'"),
        ("<document reference='d.txt'><feature name='plagiarism'/></document>", "this_offset is missing"),
    ],
)
def test_bad_xml_is_named_with_its_cause(tmp_path, xml, cause):
    (tmp_path / "bad.xml").write_text(xml)
    with pytest.raises(InputError, match=f"bad.xml: .*{cause}"):
        read_folder(tmp_path, CASE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pairs_file_reads_alike_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "pairs").write_bytes("a.txt  b.txt \r\n\r\nmy c.txt\td.txt\r\na.txt b.txt".encode(encoding))
    assert read_pairs(tmp_path / "pairs") == [Pair("a.txt", "b.txt"), Pair("my c.txt", "d.txt")]


def test_a_bad_line_of_pairs_is_named(tmp_path):
    (tmp_path / "pairs").write_text("a.txt b.txt\nc.txt\n")
    with pytest.raises(InputError, match="line 2"):
        read_pairs(tmp_path / "pairs")


def test_the_figures_are_those_of_pans_own_scorer(data):
    overall = evaluate_folders(data("pan13-train"), data("pan13-train-peer-detections")).overall
    assert (overall.macro.plagdet, *overall.macro, overall.micro.plagdet) == pytest.approx(
        (0.9022625, 0.9158366, 0.8940765, 1.0039422, 0.8650718), abs=1e-7
    )
