"""What naql must find, and what it must leave alone."""

import re
from random import Random

import pytest

import naql

SOURCE_SENTENCES = [
    "Salt was harvested on the lagoon for nine centuries before the railway reached the coast.",
    "Each spring the workers opened wooden sluices and let the tide flood a chain of shallow clay basins.",
    "Wind and sunshine thickened the brine until pale crystals formed a crust along the edges.",
    "Women raked the crust into pyramids, which were covered with reeds against the autumn storms.",
    "Mules then carried the sacks over the mountains to herring ports in the north.",
    "The trade collapsed in 1911, when cheap rock salt from inland mines undercut the lagoon's merchants.",
    "Most families emigrated, and flamingos took over the abandoned basins.",
    "A cooperative reopened twelve of them in 1987 and now sells flakes to expensive restaurants.",
    "Its members say that tourists bring in more money than the harvest does.",
    "Biologists have asked them to leave the southern basins flooded while the birds are nesting.",
]
SOURCE = " ".join(SOURCE_SENTENCES)
COPIED = SOURCE_SENTENCES[1:5]
OPENING = (
    "My grandmother kept a small shop, and I spent my holidays behind its counter. I learnt to count there."
)
CLOSING = "I have often thought about those summers since. Perhaps that is why I chose to study economics."
OWN_PARAGRAPH = (
    "I find it hard to imagine such a life. Nobody in my own town would accept that kind of job today."
)
SYNONYMS = (
    "Every spring the labourers opened timber sluices and let the sea flood a series of shallow clay pools. "
    "Wind and sun thickened the brine until white crystals made a crust along the margins. "
    "Women gathered the crust into heaps, which were covered with reeds against the autumn gales. "
    "Mules then took the bags over the mountains to herring harbours in the north."
)
FEW_SHARED_WORDS = (
    "Every year after winter, labourers unlocked timber gates so that seawater could fill a row of low earthen ponds. "
    "Breeze and sunlight made the salty water denser, till white grains built a layer at the margins. "
    "Female workers gathered this layer in heaps, protected by straw from bad weather in the fall. "
    "Afterwards, donkeys transported the bags across the hills to northern fishing harbours."
)
SUMMARY = (
    "For nine centuries salt was harvested on the lagoon, in clay basins where wind thickened the brine. "
    "Cheap rock salt ended the trade in 1911 and families emigrated, leaving the basins to flamingos. "
    "A cooperative reopened some in 1987, for tourists and restaurants."
)
SAME_TOPIC = (
    "I visited the lagoon in May to see the flamingos. The cooperative runs a tour of the clay basins, "
    "and our guide let us taste the brine. Salt flakes cost more in its shop than in town. "
    "The railway station is an hour away on foot, so most tourists come by car. I would go back in autumn."
)
URDU = (
    "ہر بہار میں مزدور لکڑی کے دروازے کھولتے تھے اور سمندر کا پانی مٹی کے کم گہرے تالابوں میں بھرنے دیتے تھے۔ "
    "ہوا اور دھوپ نمکین پانی کو گاڑھا کر دیتی تھی یہاں تک کہ کناروں پر سفید قلموں کی تہہ بن جاتی تھی۔ "
    "عورتیں اس تہہ کو ڈھیروں کی شکل میں جمع کرتی تھیں جنہیں خزاں کے طوفانوں سے بچانے کے لیے سرکنڈوں سے ڈھانپ دیا جاتا تھا۔ "
    "پھر خچر بوریوں کو پہاڑوں کے پار شمال کی بندرگاہوں تک لے جاتے تھے۔"
)


def check(text, source=SOURCE, **options):
    essay = naql.Document("essay", text)
    return naql.check(essay, against=naql.Document("source", source), **options).documents[0]


def passages(middle, source=SOURCE, **options):
    return check(f"{OPENING} {middle} {CLOSING}", source, **options).passages


def shuffled(sentence):
    words = sentence[:-1].split()
    Random(1).shuffle(words)
    return " ".join(words) + "."


def padded_and_thinned(sentence):
    words = sentence.split()
    return " ".join([*words[:2], *words[3:6], "really quite", *words[6:9], *words[10:]])


REWRITES = {
    "shuffled words": " ".join(map(shuffled, COPIED)),
    "swapped synonyms": SYNONYMS,
    "added and dropped words": " ".join(map(padded_and_thinned, COPIED)),
    "reordered sentences": " ".join(COPIED[index] for index in (2, 0, 3, 1)),
    "joined sentences": ", and so ".join(sentence[:-1] for sentence in COPIED) + ".",
    "split sentences": " ".join(COPIED).replace(" and let", ". They let").replace(", which", ". These"),
    "summary": SUMMARY,
}


@pytest.mark.parametrize("lexical", [True, False])
class TestWithinOneLanguage:
    def test_a_copy_runs_from_its_first_word_to_its_last(self, lexical):
        (passage,) = passages(" ".join(COPIED), lexical=lexical)
        assert (passage.kind, passage.strength) == ("verbatim", "strong")
        assert passage.text == passage.source_text == " ".join(COPIED)

    @pytest.mark.parametrize("rewrite", REWRITES)
    def test_a_rewrite_is_one_passage(self, rewrite, lexical):
        assert [passage.text for passage in passages(REWRITES[rewrite], lexical=lexical)] == [
            REWRITES[rewrite]
        ]

    def test_one_sentence_of_twelve_distinctive_words_is_found(self, lexical):
        sentence = "Wind and sunshine thickened the brine until pale crystals formed a crust."
        assert [passage.text for passage in passages(sentence, lexical=lexical)] == [sentence]

    def test_a_paragraph_inserted_in_a_copy_is_not_counted(self, lexical):
        halves = " ".join(COPIED[:2]), " ".join(COPIED[2:])
        found = passages(f"{halves[0]} {OWN_PARAGRAPH} {halves[1]}", lexical=lexical)
        assert [(passage.text, passage.source_text) for passage in found] == [(half, half) for half in halves]

    def test_two_paragraphs_copied_in_another_order_are_two_copies(self, lexical):
        halves = " ".join(SOURCE_SENTENCES[5:]), " ".join(SOURCE_SENTENCES[:5])
        found = passages(" ".join(halves), lexical=lexical)
        assert [(passage.kind, passage.text) for passage in found] == [("verbatim", half) for half in halves]

    def test_sentences_copied_here_and_there_do_not_accuse_the_text_between(self, lexical):
        own = (SAME_TOPIC, f"{OWN_PARAGRAPH} {OPENING}", f"{CLOSING} {OWN_PARAGRAPH}", SAME_TOPIC, CLOSING)
        essay = " ".join(
            f"{copied} {after}" for copied, after in zip(SOURCE_SENTENCES[1::2], own, strict=True)
        )
        assert [passage.text for passage in passages(essay, lexical=lexical)] == SOURCE_SENTENCES[1::2]

    def test_a_copy_is_whole_though_an_earlier_sentence_echoes_it(self, lexical):
        echo = "My aunt says that mules are stubborn, and that wind and sunshine spoil the brine in her jars."
        found = passages(f"{echo} {' '.join(COPIED)}", lexical=lexical)
        assert [(passage.kind, passage.text) for passage in found] == [("verbatim", " ".join(COPIED))]

    def test_a_copy_without_punctuation_is_found(self, lexical):
        (passage,) = check(
            re.sub("[.,]", "", f"{OPENING} {' '.join(COPIED)} {CLOSING}"), lexical=lexical
        ).passages
        assert passage.text == re.sub("[.,]", "", " ".join(COPIED))

    def test_an_honest_text_on_the_same_topic_is_left_alone(self, lexical):
        assert passages(SAME_TOPIC, lexical=lexical) == ()

    @pytest.mark.parametrize(
        "phrase",
        [
            "The rest of this paper is organized as follows.",
            "On the other hand, it is important to note that this is not always the case.",
            "There was no statistically significant difference between the two groups.",
            "The purpose of this study is to investigate the relationship between the two.",
        ],
    )
    def test_a_stock_phrase_is_no_match(self, phrase, lexical):
        assert passages(phrase, f"{SOURCE} {phrase}", lexical=lexical) == ()

    @pytest.mark.parametrize("text", [SOURCE, URDU, "Yes it is.", "echo " * 500, "村里的孩子们早上去学校。"])
    def test_identical_texts_match_in_full(self, text, lexical):
        assert check(text, text, lexical=lexical).similarity == 1


def test_two_tables_of_contents_do_not_match_by_their_numbers():
    numerals = [
        "I",
        "II",
        "III",
        "IV",
        "V",
        "VI",
        "VII",
        "VIII",
        "IX",
        "X",
        "XI",
        "XII",
        "XIII",
        "XIV",
        "XV",
        "XVI",
    ]
    one, other = (
        "\n".join(
            f"{numeral} {title} {101 + page}"
            for page, (numeral, title) in enumerate(zip(numerals, titles, strict=False))
        )
        for titles in (OPENING.split(), SOURCE.split())
    )
    assert check(one, other, lexical=True).passages == ()


def test_a_lower_min_words_shows_shorter_copies():
    fragment = "I read that flamingos took over the abandoned basins last year."
    assert passages(fragment, lexical=True) == ()
    assert [passage.text for passage in passages(fragment, lexical=True, min_words=5)] == [
        "flamingos took over the abandoned basins"
    ]


def test_a_paraphrase_that_shares_few_words_is_found_by_meaning():
    (passage,) = passages(FEW_SHARED_WORDS)
    assert (passage.kind, passage.text, passage.source_text) == (
        "paraphrase",
        FEW_SHARED_WORDS,
        " ".join(COPIED),
    )


@pytest.mark.parametrize("english", [" ".join(COPIED), SYNONYMS], ids=["plain", "spun"])
def test_a_translation_is_found_with_its_sentences_and_words(english):
    essay = f"{OPENING} {english} {CLOSING}"
    (passage,) = check(essay, URDU).passages
    assert (passage.kind, passage.text, passage.source_text) == ("translation", english, URDU)
    assert (passage.language, passage.source_language, len(passage.sentences)) == ("en", "ur", 4)
    linked = {
        essay[link.start : link.end]: URDU[link.source_start : link.source_end] for link in passage.links
    }
    assert linked["mountains"] == "پہاڑوں"


def test_a_translation_without_punctuation_is_found():
    (passage,) = check(re.sub("[.,]", "", f"{OPENING} {' '.join(COPIED)} {CLOSING}"), URDU).passages
    assert "pale crystals formed a crust along the edges Women raked" in passage.text


def test_an_honest_text_is_no_translation():
    assert passages(SAME_TOPIC, URDU) == ()


def test_a_document_that_mixes_languages_is_checked_in_each():
    found = check(f"{OPENING}\n\n{URDU}\n\n{CLOSING} {' '.join(SOURCE_SENTENCES[7:])}").passages
    assert [(passage.kind, passage.language) for passage in found] == [
        ("translation", "ur"),
        ("verbatim", "en"),
    ]


def test_the_closest_source_gets_the_share_and_the_others_are_listed():
    sources = [naql.Document("a rewrite", SYNONYMS), naql.Document("original", SOURCE)]
    essay = naql.Document("essay", f"{OPENING} {' '.join(COPIED)}")
    (passage,) = naql.check(essay, against=sources, lexical=True).documents[0].passages
    assert (passage.source, passage.also_in) == ("original", ("a rewrite",))


def test_a_script_without_spaces_is_checked_and_the_report_says_that_it_was_not_evaluated():
    copied = "每年春天工人们打开木制闸门，让潮水灌进一连串浅浅的黏土池塘。"
    report = check(
        f"我祖母开过一家小店。{copied}我常常想起那些夏天。", f"这里产盐已有九百年。{copied}", lexical=True
    )
    assert [passage.text for passage in report.passages] == [copied]
    assert any("not been evaluated on Chinese" in warning for warning in report.warnings)
