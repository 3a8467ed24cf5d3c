from concurrent.futures import ThreadPoolExecutor

import pytest
from made_files import docx, paragraph, read

from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.isolation import isolated


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("os:_exit", 9), "its parser crashed"),
        (("time:sleep", 60), "gave up after"),
        (("json:loads", "{"), "damaged"),
    ],
)
def test_a_parser_that_fails_costs_only_its_file(monkeypatch, call, cause):
    with monkeypatch.context() as patch, isolated() as parser, pytest.raises(InputError, match=cause):
        patch.setattr(limits, "PARSER_SECONDS", 1 if "time:sleep" in call else 60)
        parser.call(*call)
    assert read("a.docx", docx(paragraph("next"))).text == "next"


def test_a_parser_that_has_crashed_goes_on_saying_so():
    with isolated() as parser:
        for _ in range(2):
            with pytest.raises(InputError, match="crashed"):
                parser.call("os:_exit", 9)


def test_what_a_parser_prints_does_not_spoil_its_answer():
    with isolated() as parser:
        assert parser.call("os:write", 1, b"noise") == 5


def test_files_can_be_read_from_several_threads():
    words = [f"word{number}" for number in range(20)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda word: read("a.docx", docx(paragraph(word))).text, words)) == words
