"""Reports built by hand, so that the views are tested apart from the engine."""

from naql.core.document import Disguise
from naql.core.passage import Link, Passage
from naql.core.report import DocumentReport, Report
from naql.core.settings import Settings

COPIED = "A stepwell is a staircase that follows the water down as the dry season wears on."
REWORDED = "Merchants and queens paid for most wells, hoping to be remembered."
REWORDED_SOURCE = "Most wells were funded by queens and merchants who wished to be remembered."
TRANSLATED = "Every spring all the shareholders remove mud and stones from the tunnel."
URDU = "ہر سال بہار میں تمام حصہ دار مل کر سرنگ سے مٹی اور پتھر نکالتے ہیں۔"
QUOTED = "The last step is always under water, and nobody has ever counted it."
# The emoji and the line ends make code points, UTF-16 units and parsed HTML all count differently.
ESSAY = (
    f"Water 🌊🌊 and who owns it\r\n\r\nI have often wondered about this. {COPIED} That struck me.\r\n\r\n"
    f"{REWORDED} My own village had none 🏺. {TRANSLATED}\r\n\r\nAs Rao writes, “{QUOTED}” I agree with her."
)


def span(text, part, origin=0):
    start = text.index(part) + origin
    return start, start + len(part)


def passage(text, part, source, source_text=None, kind="verbatim", pairs=(), **more):
    source_text = source_text or part
    own, theirs = span(text, part), span(source_text, source_text, 500)
    links = tuple(Link(*span(part, one, own[0]), *span(source_text, other, 500)) for one, other in pairs)
    fields = {
        "words": len(part.split()),
        "language": "en",
        "source_language": "en",
        "source_before": "What came 🕰 before.\r\n\r\n",
        "source_after": " What came after.",
        "sentences": (Link(*own, *theirs),),
        "links": links,
    }
    return Passage(*own, part, source, *theirs, source_text, kind, **(fields | more))


def document(name, text, passages=(), **more):
    fields = {"status": "checked", "language": "en", "words": len(text.split()), "passages": tuple(passages)}
    return DocumentReport(name, text=text, **(fields | more))


def essay(name="essay.docx", **more):
    reworded = [("Merchants", "merchants"), ("queens", "queens"), ("paid", "funded"), ("wells", "wells")]
    translated = [("spring", "بہار"), ("all", "تمام"), ("mud", "مٹی"), ("stones", "پتھر"), ("tunnel", "سرنگ")]
    passages = [
        passage(ESSAY, COPIED, "wells.pdf", source_page=4, also_in=("mirror.html",)),
        passage(ESSAY, REWORDED, "wells.pdf", REWORDED_SOURCE, "paraphrase", reworded),
        passage(
            ESSAY,
            TRANSLATED,
            "karez.txt",
            URDU,
            "translation",
            translated,
            source_language="ur",
            source_before="BBC کے مطابق کاریز ایک لمبی سرنگ ہے۔ ",
            source_after=" پانی خود بہتا رہتا ہے۔",
        ),
        passage(ESSAY, QUOTED, "rao.txt", attribution="quoted"),
    ]
    return document(name, ESSAY, passages, **more)


def report(*documents, **more):
    return Report(more.pop("settings", Settings()), documents or (essay(),), **more)


def batch():
    return report(
        document("honest.txt", "All of these words are my own."),
        essay(
            disguises=(Disguise("look-alike letters", *span(ESSAY, "staircase"), "Cyrillic а in staircase"),)
        ),
        DocumentReport("broken.pdf", "unreadable", warnings=("the file is cut short",)),
    )


def collusion():
    def pupil(name, other, *also_in):
        text = f"Private thoughts of {name}. {COPIED}"
        before = f"Private thoughts of {other}. "
        return document(name, text, [passage(text, COPIED, other, source_before=before, also_in=also_in)])

    names = ("amina.docx", "bilal.docx", "chitra.pdf")
    pupils = [pupil(*names[turn:], *names[:turn]) for turn in range(3)]
    return report(*pupils, document("dara.txt", "Nothing shared."), groups=(names,))
