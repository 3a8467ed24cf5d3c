import pytest
from methods.invented import WORDS, find, words

SOURCE = words(0, 1000)


def spans(passages):
    """Each passage as the number of its words and its first word, on both sides."""
    sides = [(passage.text.split(), passage.source_text.split()) for passage in passages]
    return [(len(ours), ours[0], len(theirs), theirs[0]) for ours, theirs in sides]


def test_a_copy_is_found_in_whole_windows_from_its_seed():
    essay = f"{words(2000, 38)} {words(100, 75)} {words(2100, 40)}"
    assert spans(find("vsm", essay, {"book": SOURCE})) == [(75, WORDS[100], 75, WORDS[100])]


@pytest.mark.parametrize(("run", "found"), [(6, 0), (7, 1)])
def test_it_takes_seven_words_in_a_row_to_seed(run, found):
    essay = " ".join(
        "zzz" if at % (run + 1) == run else word for at, word in enumerate(words(0, 100).split())
    )
    assert len(find("vsm", essay, {"book": SOURCE})) == found


@pytest.mark.parametrize(("shared", "length"), [(12, 50), (13, 75)])
def test_a_window_must_be_above_one_half(shared, length):
    # 12 words hold 10 of a window's 20 content words, and 13 hold 11.
    essay = f"{words(0, 50 + shared)} {words(2050 + shared, 25 - shared)}"
    assert spans(find("vsm", essay, {"book": SOURCE}))[0][0] == length


@pytest.mark.parametrize(("failing", "lengths"), [(7, [275]), (8, [50, 50])])
def test_a_case_ends_after_eight_failing_windows(failing, lengths):
    essay = f"{words(0, 50)} {words(2000, 25 * failing)} {words(50 + 25 * failing, 50)}"
    assert [span[0] for span in spans(find("vsm", essay, {"book": SOURCE}))] == lengths


@pytest.mark.parametrize(("between", "count"), [(55, 1), (60, 2)])
def test_cases_within_500_characters_merge(between, count):
    essay = f"{words(0, 50)} {words(2000, between)} {words(65, 50)}"
    assert len(words(2000, 55)) < 498 < len(words(2000, 60))
    assert len(find("vsm", essay, {"book": SOURCE})) == count


@pytest.mark.parametrize(("length", "count"), [(18, 0), (19, 1)])
def test_a_document_with_no_case_over_160_characters_is_clean(length, count):
    assert len(words(0, 17)) < len(words(0, 18)) <= 161 < len(words(0, 19))
    assert len(find("vsm", words(0, length), {"book": words(0, length)}, clean_characters=161)) == count


def test_only_retrieved_sources_are_analysed():
    essay = f"{words(0, 50)} {words(2000, 200)}"
    sources = {"close": words(2000, 200), "distant": SOURCE}

    def cited(**options):
        return {passage.source for passage in find("vsm", essay, sources, **options)}

    assert cited() == {"close", "distant"}
    assert cited(most_sources=1) == {"close"}
    assert cited(source_cosine=0.5, fewest_sources=1) == {"close"}
    assert cited(source_cosine=0.5, fewest_sources=2) == {"close", "distant"}
    assert cited(among=["distant"], most_sources=1) == {"distant"}


def test_a_thesaurus_carries_a_case_through_swapped_words(tmp_path):
    wordnet = tmp_path / "wordnet.tab"
    wordnet.write_text(
        "".join(f"{n}-n\tlemma\t{WORDS[n + shift]}\n" for n in range(100) for shift in (0, 2000))
    )
    essay = f"{words(0, 25)} {words(2025, 75)}"
    assert spans(find("vsm", essay, {"book": SOURCE}))[0][0] == 25
    assert spans(find("vsm", essay, {"book": SOURCE}, thesaurus=wordnet))[0][0] == 100


def test_one_word_repeated_is_one_case():
    assert len(find("vsm", "bado " * 20_000, {"book": "bado " * 20_000})) == 1
