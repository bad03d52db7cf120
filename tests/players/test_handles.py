"""What a handle may be, and which handles count as one."""

import pytest

from meldhall.names.handles import checked_handle, handle_key
from meldhall.stream.refusal import Refusal


@pytest.mark.parametrize("handle", ["Ann", "x", "ann_lee-2", "Zoë O'Neill", "Jr.", "प्रिया", "美咲", "علی‌رضا", "x" * 30])
def test_a_handle_may_be_in_any_script(handle):
    assert checked_handle(f" {handle} ") == handle


@pytest.mark.parametrize(
    ("handle", "said"),
    [
        ("", "at least one visible"),
        ("\u3164", "at least one visible"),
        ("..", "at least one letter or digit"),
        ("x" * 31, "at most 30 characters"),
        ("a/b", "not “/”"),
        ("<b>", "not “<”"),
        ("Ann ✓", "not “✓”"),
        ("A\u200bnn", "not U\\+200B"),
        ("Ann\u202e", "control character"),
        ("P-abcdefghijklmnop", "form of an account's id"),
    ],
)
def test_a_bad_handle_is_told_why(handle, said):
    with pytest.raises(Refusal, match=said) as refused:
        checked_handle(handle)
    assert refused.value.code == "bad_handle"


@pytest.mark.parametrize(
    "alike",
    [
        ("Ann", "ANN", "Аnn", "Αnn", "Ａｎｎ", "𝐀𝐧𝐧", "An\u200dn", "A\u3164nn"),
        ("Ian", "lan", "1an", "IAN", "Іan"),
        ("Bob", "B0b", "Вob", "BОB"),
        ("Marnie", "Mamie", "MARNIE"),
        ("Zoë", "Zoe\u0308", "Zoё", "ZOË"),
        ("O'Neill", "O’Neill"),
        ("Hope", "Норе"),
    ],
)
def test_handles_that_look_alike_have_one_key(alike):
    assert len({handle_key(each) for each in alike}) == 1


def test_handles_that_readers_tell_apart_do_not():
    handles = [
        "Ann",
        "Anne",
        "Zoe",
        "Zoë",
        "Ann Lee",
        "Ann_Lee",
        "AnnLee",
        "Анна",
        "Алла",
        "bot2",
        "bot3",
        "美咲",
        "美月",
    ]
    assert len({handle_key(each) for each in handles}) == len(handles)
