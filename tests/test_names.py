"""What a name may be, and which names a reader would take for one another."""

import subprocess
import sys

import pytest
import regex

from meldhall.names.likeness import TakenNames
from meldhall.names.spelling import checked_name, name_key
from meldhall.stream.refusal import Refusal

EVERY_CHARACTER = "".join(map(chr, range(sys.maxunicode + 1)))
IGNORABLE = regex.findall(r"\p{Default_Ignorable_Code_Point}", EVERY_CHARACTER)
BLANKS = ["\u3164", "\u2800", "\u115f", "\u1160", "\uffa0", "\U0001d159", "\ufffc", "\U00013441"]
REAL_NAMES = {
    "Persian non-joiner": "علی\u200cرضا",
    "Sinhala joiner": "ශ්\u200dරියානි",
    "Malayalam joiner": "മോഹന്\u200d",
    "Marathi joiner": "सुर्\u200dया",
    "Mongolian variation selector": "ᠪᠠᠲ\u180bᠤ",
    "Mongolian vowel separator": "ᠰᠠᠷ\u180eᠠ",
    "ideographic variation selector": "葛\U000e0100城",
    "joined emoji": "👩\u200d👩\u200d👧",
    "emoji style": "❤\ufe0f",
    "keycap": "7\ufe0f\u20e3",
    "flag of tags": "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "direction mark": "דנה\u200f",
    "braille": "⠁⠝⠝\u2800⠇⠑⠑",
    "two scripts": "Anna Иванова",
    "Japanese": "佐藤 ユーコ",
    "Korean": "김민준",
    "Thai": "สมชาย",
    "Tamil": "ஸ்ரீதர்",
    "Tibetan": "བསྟན་འཛིན",
    "Amharic": "አበበ",
    "Cherokee": "ᏍᏏᏉᏯ",
    "Georgian": "ნინო",
    "Greek": "Γιώργος",
    "Hawaiian": "Keʻala",
    "Khoekhoe": "ǃGawaxab",
    "Vietnamese": "Nguyễn Thị Ánh",
    "Yoruba": "Ọlọ\u0301run",
}


def alike(one, other):
    def finds(entered, asked):
        taken = TakenNames()
        taken.add(entered, "owner")
        return taken.like(asked) == "owner"

    assert finds(one, other) == finds(other, one)
    return finds(one, other)


@pytest.mark.parametrize("name", REAL_NAMES.values(), ids=REAL_NAMES)
def test_a_real_name_passes_unchanged_and_is_like_no_other(name):
    assert checked_name(name) == name
    assert [other for other in REAL_NAMES.values() if alike(name, other)] == [name]


def test_characters_that_show_nothing_are_no_name():
    for character in [*IGNORABLE, *BLANKS]:
        for name in character, f"{character} {character}\u0301":
            with pytest.raises(Refusal) as refused:
                checked_name(name)
            assert refused.value.code == "bad_name"


def test_characters_that_show_nothing_make_no_new_name():
    taken = TakenNames()
    taken.add("Ann Lee", "Ann")
    for each in [*IGNORABLE, *BLANKS, "\ufff9"]:
        assert [taken.like(name) for name in (f"Ann Lee{each}", f"{each} A{each}nn Lee")] == ["Ann"] * 2, ascii(each)
    assert {taken.like(f"Ann{blank}Lee") for blank in BLANKS} == {"Ann"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann", "\u0410nn"),
        ("Ann", "\u0391nn"),
        ("Ann", "\u13aann"),
        ("Ann", "\u0430nn"),
        ("Ann", "\u0410NN\u200b"),
        ("Ann", "𝐀𝐧𝐧"),
        ("Ann", "Ａnn"),
        ("Sam", "\u0405\u0430𝗆"),
        ("Meg", "Me\u0261"),
        ("Zoë", "Z\u043e\u0451"),
        ("Zoë", "Zoe\u200b\u0308"),
        ("Ian", "lan"),
        ("Ali", "AIi"),
        ("Ali", "A|i"),
        ("Ian", "\u0406AN"),
        ("Ian", "\u04c0an"),
        ("Ali", "Ali\u0307"),
        ("Martín", "Mart\u0131\u0301n"),
        ("Sæther", "S\u04d5ther"),
        ("Bepa", "Вера"),
        ("Анна", "АННА"),
        ("Анна", "Aннa"),
        ("Ștefan", "Ştefan"),
        ("O'Neil", "O’Neil"),
        ("Мар'яна", "Марʼяна"),
        ("Анна-Мария", "Анна\u2010Мария"),
        ('Al "Ace"', "Al “Ace”"),
        ("كريم", "کریم"),
        ("على", "علی"),
        ("علی\u200cرضا", "علیرضا"),
        ("葛城", "葛\U000e0100城"),
        ("カナ", "力ナ"),
        ("แดง", "เเดง"),
        ("आशा", "अ\u093eशा"),
        ("Straße", "STRASSE"),
    ],
    ids=ascii,
)
def test_names_that_look_the_same_are_alike(one, other):
    assert alike(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Player 1", "Player l"),
        ("Player 1", "Player I"),
        ("Zoë 0", "Zoë O"),
        ("Ian", "Lan"),
        ("Ian Öz", "Lan Öz"),
        ("Ali", "All"),
        ("Bern", "Bem"),
        ("Marnie Ré", "Mamie Ré"),
        ("Anıl", "Anil"),
        ("Sæther", "Saether"),
        ("José", "Jose"),
        ("Li Na", "Lina"),
        ("Anna", "Анна"),
        ("Ava", "ΑΝΑ"),
        ("עידו", "עידן"),
        ("يسري", "يسرى"),
        ("แดง", "แตง"),
        ("士郎", "土郎"),
        ("Гулнара", "Гүлнара"),
        ("Ann", "\u0410nn B"),
    ],
    ids=ascii,
)
def test_names_that_a_reader_tells_apart_are_not_alike(one, other):
    assert not alike(one, other)


def test_the_search_key_is_the_one_that_stores_hold():
    names = ["Ann\u200b", "\u0410nn", "Ｉan  Straße", "\u3164"]
    assert list(map(name_key, names)) == ["ann\u200b", "\u0430nn", "ian strasse", "\u1160"]


def test_commands_start_and_plain_names_are_compared_without_unicodes_tables():
    script = """if True:
        import sys, meldhall_services.cli.main, meldhall_services.cli.audit.check
        from meldhall.names.likeness import TakenNames
        from meldhall.names.spelling import checked_name
        TakenNames().add(checked_name("Ann"), 1)
        print({"regex", "confusable_homoglyphs"} & sys.modules.keys())
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
