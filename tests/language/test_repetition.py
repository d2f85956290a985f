"""A long run of one thing takes linear time. A quadratic pattern would need minutes for each of these."""

import pytest

from reverie import Memory
from reverie.language import recalled
from reverie.language.redaction import Redactor
from reverie.language.terms import terms
from reverie.mcp import jsonc

LONG = 1_000_000


def test_a_word_as_long_as_a_message_is_one_term():
    assert terms("a" * LONG + " wi-fi")[1:] == ["wi", "fi", "wifi"]


def test_a_citation_is_defused_after_any_number_of_brackets():
    assert recalled.inert("[" * LONG + "recalled skill]").endswith("[&#91;recalled skill]")


def test_an_address_is_found_after_a_chain_of_credentials():
    assert "sam@" not in Redactor(b"key").redact("a+://1@" * (LONG // 21) + " ask sam@example.com")


def test_sleep_gets_past_a_long_run_of_code_marks():
    with Memory(":memory:") as memory:
        memory.remember("Dana owns billing" + "`" * 8_000, author="Sam", embed=False)
        assert memory.sleep().episodes == 1


@pytest.mark.parametrize("unit", ['"\\', "/* "])
def test_settings_with_many_openings_and_no_end_are_refused(unit):
    with pytest.raises(ValueError, match="line 1"):
        jsonc.loads("{}" + unit * (LONG // len(unit)))
