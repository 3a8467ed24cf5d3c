import pytest

from naql.core.errors import InputError
from naql.translate.thesaurus import read_thesaurus, table_thesaurus

WORDNET = """# A wordnet\turd\t\tCC0
1-n\turd:lemma\tکنواں
1-n\turd:lemma\tچاہ
1-n\turd:def\t0\tپانی کا گڑھا

2-n\turd:lemma\tچاہ
2-n\turd:lemma\tدلی_خواہش
"""
MYTHES = """UTF-8
cold|2
(adj)|chilly|ice cold|hot (antonym)
(noun)|Cold|chill|illness (generic term)
kühl|1
-|kalt (Hauptform)|frisch
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_wordnet_gives_the_other_lemmas_of_each_sense(tmp_path, encoding, newline):
    (tmp_path / "wn.tab").write_text(WORDNET, encoding=encoding, newline=newline)
    arabic_keyboard = "كنواں"
    synonyms = read_thesaurus(tmp_path / "wn.tab").synonyms([arabic_keyboard, "چاہ", "پانی"])
    assert synonyms == [("چاہ",), ("کنواں", "دلی خواہش"), ()]


def test_mythes_antonyms_and_wider_terms_are_no_synonyms(tmp_path):
    (tmp_path / "th.dat").write_text(MYTHES, encoding="utf-8")
    synonyms = read_thesaurus(tmp_path / "th.dat").synonyms(["COLD", "kühl"])
    assert synonyms == [("chilly", "ice cold", "chill"), ("kalt", "frisch")]


@pytest.mark.parametrize(
    ("content", "message"),
    [("cold, chilly\nhot, warm\n", "line 2"), (WORDNET + "stray\n", "line 8"), ("\n", "holds no synonyms")],
)
def test_a_file_that_is_no_thesaurus_is_refused(tmp_path, content, message):
    (tmp_path / "file").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_thesaurus(tmp_path / "file")


def test_the_static_table_offers_near_words_but_not_the_word_itself():
    (synonyms,) = table_thesaurus("en").synonyms(["Huge"])
    assert "enormous" in synonyms
    assert "huge" not in synonyms
