"""The HTML report, in Chromium."""

import pytest
from playwright.sync_api import expect
from render.samples import COPIED, ESSAY, TRANSLATED, URDU, batch, collusion, document, passage, report


@pytest.fixture
def show(page, tmp_path):
    def show(checked):
        page.goto(checked.write("html", tmp_path)[0].as_uri())

    return show


def lit(page, name="word"):
    return page.evaluate("name => [...CSS.highlights.get(name)].map(String)", name)


def point_at(page, pane, word):
    """Find the word by the DOM's own units, so that the page's conversion of offsets is put to the test."""
    page.mouse.move(
        *page.locator(pane).evaluate(
            """(pane, word) => {
                const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
                while (!walker.nextNode().data.includes(word));
                const [range, at] = [new Range(), walker.currentNode.data.indexOf(word)];
                range.setStart(walker.currentNode, at);
                range.setEnd(walker.currentNode, at + word.length);
                const box = range.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }""",
            word,
        )
    )


def thesis(count=400):
    parts = [f"Finding number {number} was that the water had gone." for number in range(count)]
    text = "\n\n".join(f"{'Words of my own fill this page. ' * 12}{part}" for part in parts)
    return report(document("thesis", text, [passage(text, part, "book") for part in parts]))


def test_pointing_at_a_word_lights_its_counterpart_in_the_other_language(page, show):
    show(report())
    for _ in range(2):
        page.keyboard.press("j")
    point_at(page, "#document", "stones")
    assert lit(page) == ["stones", "پتھر"]
    assert lit(page, "sentence") == [TRANSLATED, URDU]
    point_at(page, "#match-2 .theirs", "مٹی")
    assert lit(page) == ["mud", "مٹی"]


def test_the_keyboard_walks_through_matches_and_their_words(page, show):
    show(report())
    for key in "jww":
        page.keyboard.press(key)
    expect(page.locator("#position")).to_have_text("2 of 4")
    assert lit(page) == ["queens", "queens"]


def test_someone_who_reads_no_urdu_sees_the_english_under_it(page, show):
    show(report())
    glosses = page.locator("#match-2 [data-gloss]").evaluate_all(
        "all => all.map(word => [word.textContent, getComputedStyle(word, '::after').content])"
    )
    assert glosses[0] == ["بہار", '"spring"']
    expect(page.locator("#match-2 .theirs p")).to_have_css("direction", "rtl")


def test_an_urdu_essay_gets_its_english_source_under_its_words(page, show):
    found = passage(URDU, URDU, "b", TRANSLATED, "translation", [("مٹی", "mud")], language="ur")
    show(report(document("a", URDU, [found], language="ur")))
    expect(page.locator("#document [data-gloss=mud]")).to_have_text("مٹی")
    point_at(page, "#document", "مٹی")
    assert lit(page) == ["مٹی", "mud"]


def test_glossed_words_keep_their_order_in_a_mixed_line(page, show):
    words = ["BBC", "کے", "New", "York", "دفتر", "میں"]
    pairs = zip(["BBC", "of", "New", "York", "office", "in"], words, strict=True)
    text = "in the New York office of the BBC"
    more = {"source_language": "ur", "source_before": "", "source_after": ""}
    show(
        report(document("a", text, [passage(text, text, "b", " ".join(words), "translation", pairs, **more)]))
    )
    boxes = {word.text_content(): word.bounding_box()["x"] for word in page.locator("[data-gloss]").all()}
    assert sorted(boxes, key=boxes.get) == ["میں", "دفتر", "New", "York", "کے", "BBC"]


def test_stepping_and_clicking_bring_both_sides_into_view_in_a_thesis(page, show):
    show(thesis())
    page.keyboard.press("k")
    expect(page.locator("#document mark[data-match='399']")).to_be_in_viewport()
    expect(page.locator("#match-399 .theirs mark")).to_be_in_viewport()
    page.locator("#document mark[data-match='200']").click()
    expect(page.locator("#match-200 .theirs mark")).to_be_in_viewport()


def test_dismissing_recomputes_the_score_and_is_remembered(page, show):
    show(report())
    score = page.locator("#score")
    expect(score).to_have_text("49%")
    page.keyboard.press("d")
    expect(score).to_have_text("29%")
    expect(page.locator("#reviewed")).to_contain_text("1 also found in other sources")
    page.get_by_label("Count karez.txt").uncheck()
    page.reload()
    expect(score).to_have_text("14%")
    page.get_by_role("button", name="Restore all").click()
    expect(score).to_have_text("49%")


def test_very_small_sources_are_pooled(page, show):
    found = [passage(ESSAY, COPIED, "main", words=900)]
    found += [passage(ESSAY, part, part, words=12) for part in ("Merchants", "village", "spring")]
    show(report(document("essay", ESSAY, found, words=3000)))
    expect(page.locator("#other summary")).to_have_text("Other (3 sources) 1%")
    expect(page.locator(".source:visible")).to_have_count(1)


def test_kinds_and_attributions_differ_without_colour(page, show):
    show(report())
    marks = page.locator("#document mark")
    lines = marks.evaluate_all("all => all.map(mark => getComputedStyle(mark).borderBottomStyle)")
    assert lines == ["solid", "dashed", "double", "dotted"]
    expect(page.locator("#document .tag").last).to_have_attribute("data-label", "3 quoted")


def test_a_narrow_screen_shows_the_source_under_the_document(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    show(batch())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("link", name="essay.docx").click()
    page.locator("#document .tag").nth(2).click()
    expect(page.locator("#document mark").nth(2)).to_be_in_viewport()
    expect(page.locator("#match-2 .theirs mark")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_paper_each_passage_stands_beside_its_source(page, show):
    show(report())
    page.keyboard.press("d")
    page.emulate_media(media="print")
    own, theirs = (page.locator(f"#match-2 .{side}").bounding_box() for side in ("own", "theirs"))
    assert own["y"] == theirs["y"] and own["x"] + own["width"] <= theirs["x"]
    expect(page.locator("#reviewed")).to_contain_text("It was 49%")
    expect(page.locator("#next")).to_be_hidden()


def test_markup_in_names_and_text_stays_text(page, show):
    trap = "</script></title>\"'><img src=x id=trap> {0} {{ 7*7 }}"
    found = passage(
        trap, trap, trap, kind="translation", pairs=[(trap, trap)], also_in=(trap,), edits=(trap,)
    )
    show(
        report(
            document(trap, trap, [found], warnings=(trap,)),
            document("other", "Text"),
            groups=((trap, "other"),),
        )
    )
    expect(page.locator("#trap")).to_have_count(0)
    page.get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text(trap)
    expect(page.locator("#document")).to_have_text(trap)
    expect(page.locator("#trap")).to_have_count(0)


def test_the_overview_ranks_documents_and_puts_unread_ones_first(page, show):
    show(batch())
    expect(page.locator(".ranking td.share")).to_have_text(["not read", "49%", "0%"])
    page.get_by_role("link", name="broken.pdf").click()
    expect(page.locator(".notices")).to_contain_text("the file is cut short")
    expect(page.locator("#score")).to_have_count(0)


def test_a_disguise_is_named_at_the_top_and_can_be_found(page, show):
    show(report(batch().documents[1]))
    page.get_by_text("Possible disguise: look-alike letters").click()
    page.get_by_role("button", name="Show").click()
    assert lit(page) == ["staircase"]


def test_the_overview_draws_a_line_for_each_pair_that_shares_text(page, show):
    show(collusion())
    expect(page.locator(".group li bdi")).to_have_text(["amina.docx", "bilal.docx", "chitra.pdf"])
    expect(page.locator(".group path")).to_have_count(3)


def test_a_report_works_inside_a_notebook(page):
    page.set_content(report()._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Dismiss").first.click()
    expect(frame.locator("#score")).to_have_text("29%")
