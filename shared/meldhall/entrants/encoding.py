"""Which encoding a text is in. A list is too short for statistics alone, so spelling is judged as well."""

import codecs
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from meldhall.entrants.choices import Answer, Choices, Question
from meldhall.entrants.rows import fault, quoted

WESTERN = "cp1252"
_USUAL = {
    WESTERN: "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Shift-JIS (Japanese)",
    "gb18030": "GBK (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "cp949": "EUC-KR (Korean)",
}
_RARE = {
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850 (Western European)",
    "iso8859-2": "ISO 8859-2 (Central European)",
    "koi8-r": "KOI8-R (Russian)",
    "cp866": "DOS 866 (Russian)",
    "euc_jp": "EUC-JP (Japanese)",
}
_UNICODE = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
}
ENCODINGS = _UNICODE | _USUAL | _RARE
_ALIASES = {"utf-8-sig": "utf-8", "shift_jis": "cp932", "gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950"}
_ALIASES |= {"euc_kr": "cp949", "iso8859-1": WESTERN, "iso8859-9": "cp1254", "ascii": "utf-8"}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 300  # cells with bytes beyond ASCII that are judged
_CLOSE = 0.7  # of the best one's confidence, from which another encoding is its rival

# The letters beyond a to z of each language. No word mixes two of these.
_ALPHABETS = (
    *("àâæçéèêëîïôœùûüÿ", "áéíñóúüïç", "áàâãçéêíóôõúü", "àèéìíòóùúïüç", "äöüßé", "åäöéüæøáó", "áðéíóúýþæöø"),
    *("áčďéěíňóřšťúůýžäöü", "áäčďéíĺľňóôŕšťúýž", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "ăâîşţ", "âçğıîöşûü"),
    *("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
)
# What no language spells, but a name in one code page gives when it is read in another.
_MISSPELT = re.compile(
    r"è[aeiouáéíý]|[aio]è\b|ø[aouáéíý]|[bdptvkz]øe\w{2}|[aeiou]ø|iæ|ì[a-z]|ò[aeiouá]|ù[a-z]|õ\b|szõ|ûcs"
    r"|\bð|[a-z]þ\b|ý.*ý|ý[lzcþ]|[lnrc]ý\b|ðlu"  # Western
    r"|[bcdfghjkmnpstvz][řčćň][bcdfghjlmnpqrstvz]|[éaeio][lr]č[lnrstv]e\b|[aeiouąę][ĺŕ]|ń[aeiouáéíóú]|[bcfgjkmsz]ĺ[a-z]|őes"
    r"|oė|ė[aeiou]|ś[aeiouhr]|ăo"  # Central European and Baltic
    r"|ς\w|σ\b|[άέήίόύώ].*[άέήίόύώ]|\b[ъыь]|[аеиоуыэюя][ъыь]|[ךםןףץ]\w|ة\w|\b[ะาำ]|[เแโใไ]\b"
)
_SIGN_IN_WORD = re.compile(
    r"[^\W\d_][^\x00-\x7f\w\s’‘´·–—«»“”„…®™・]|[^\x00-\x7f\w\s’‘´·–—«»“”„¿¡・][^\W\d_]|[a-z]‘(?!\w)"
)
# Read as Windows-1252, other encodings give symbols inside words, capitals after small letters, or runs of accents.
_NOT_WESTERN = re.compile(r"[¡-¿×÷€‚ƒ„…†‡ˆ‰‹›•˜™](?<![´·ªº])|[a-z][À-ÖØ-ÞŠŒŽŸ]|[a-z]‘(?![A-Za-z])|[À-ÿ]{4}")
# The codec and the last first byte of the characters in everyday use, where a standard sets those apart.
_EVERYDAY = {"gb18030": ("gb2312", 0xD7), "cp932": ("cp932", 0x98), "cp950": ("cp950", 0xC6), "cp949": ("euc_kr", 0xC8)}
_EVERYDAY["euc_jp"] = _EVERYDAY["cp932"]


class Decoded(Struct, frozen=True):
    """`rivals` are other encodings that fit about as well. A guess `is_usual` if it is plain Windows-1252."""

    text: str
    encoding: str
    is_guess: bool = False
    rivals: tuple[str, ...] = ()
    is_usual: bool = False

    def is_garbled(self, name: str) -> bool:
        if not self.is_guess:
            return False
        return bool(_NOT_WESTERN.search(name)) if self.encoding == WESTERN else _oddity(name, self.encoding) >= 2

    def question(self, names: list[str]) -> Question | None:
        """Only if a rival would spell one of these names differently."""
        for name in names if self.rivals else ():
            spellings = {name: self.encoding}
            for rival in self.rivals:
                spellings.setdefault(self._as(name, rival), rival)
            if len(spellings) > 1:
                answers = [
                    Answer(f"{spelt}, in {ENCODINGS[each]}", Choices(encoding=each))
                    for spelt, each in spellings.items()
                ]
                text = f"The file does not say what its encoding is. Is {quoted(name)} spelt rightly?"
                is_alike = self.encoding != WESTERN and all(self._as(each, WESTERN) == each for each in names)
                return Question(text, answers, required=not self.is_usual and not is_alike)
        return None

    def _as(self, name: str, encoding: str) -> str:
        return name.encode(self.encoding, "replace").decode(encoding, "replace")


def decoded(data: bytes, chosen: str | None = None) -> Decoded:
    if chosen:
        encoding = _named(chosen)
        if (text := _text(data, encoding)) is None:
            raise fault(f"This is not text in {ENCODINGS[encoding]}; choose another encoding")
        return Decoded(text, encoding)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and (data.count(0) > len(data) // 8 or b"\n\0" in data or b"\0\n" in data):
        by_line_ends = data[::2].count(b"\n") - data[1::2].count(b"\n") if data.count(0) <= len(data) // 4 else 0
        encoding = "utf-16-le" if (by_line_ends or data[1::2].count(0) - data[::2].count(0)) > 0 else "utf-16-be"
    if (text := _text(data, encoding)) is not None and (
        encoding == "utf-8" or not re.search("[\ue000-\uf8ff]{2}", text)
    ):
        return Decoded(text, encoding)
    if encoding == "utf-8" and 0 not in data and (guess := _guessed(data)):
        return guess
    if encoding == "utf-8" and 0 < data.count(0) < 4 and _text(data.replace(b"\0", b""), encoding) is not None:
        line = data[: data.index(0)].count(b"\n") + 1
        raise fault(f"Line {line} holds a NUL character, which no text has; remove it, or save the list again")
    raise fault("This is neither a spreadsheet nor text; save the list as xlsx or as CSV UTF-8")


def _named(chosen: str) -> str:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(chosen.lower().replace("windows-", "cp")).name
        if (name := _ALIASES.get(name, name)) in ENCODINGS:
            return name
    raise fault(f"{quoted(chosen)} is none of the encodings: {', '.join(ENCODINGS)}")


def _text(data: bytes, encoding: str) -> str | None:
    with suppress(UnicodeError):
        text = data.decode(encoding).replace("\ufeff", "").rstrip("\x1a")
        return None if "\0" in text else text
    return None


def _guessed(data: bytes) -> Decoded | None:
    import chardet  # slow to load, and most lists are UTF-8

    cells = dict.fromkeys(re.findall(rb'[^\r\n\t,;"]{1,200}', data[:2_000_000]))
    sample = b"\n".join([cell for cell in cells if not cell.isascii()][:_SAMPLE]) + b"\n"
    if re.search(rb"[a-z]\xc3[\xa0-\xbc]", sample) and (text := _text(data, WESTERN)):
        return Decoded(text, WESTERN, is_guess=True)  # partly UTF-8: no encoding fits, and the garbled row is named
    fitting = [each for each in _USUAL | _RARE if _text(data, each) is not None]
    oddity = {each: _oddity(sample.decode(each, "replace"), each) + (each in _RARE) / 2 for each in fitting}
    if not fitting:
        return None
    least = min(oddity.values())
    is_icelandic = bool(re.search(rb"sson\b|d\xf3ttir", sample))
    if is_icelandic and oddity.get(WESTERN) == least + 1:
        oddity[WESTERN] = least
    possible = [each for each in fitting if oddity[each] <= least + (0.3 if each in _RARE else 1)]
    verdicts = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=possible, no_match_encoding=possible[0]
    )
    confidence = {each["encoding"]: each["confidence"] for each in verdicts}
    # Windows-1252 is by far the most common, but hardly with the letters that only Icelandic has (ð, þ, ý).
    is_usual = not re.search(b"[\xf0\xfe\xfd\xd0\xde\xdd]", sample) or is_icelandic
    weights = {each: 1 if oddity[each] <= least + 0.3 else 0.45 for each in possible}
    score = {each: (confidence.get(each, 0) + 0.001) * weights[each] for each in possible}
    if WESTERN in score and is_usual:
        score[WESTERN] *= 1.6
    first, *others = sorted(possible, key=lambda each: -score[each])
    close = score[first] * (_CLOSE if is_usual or first != WESTERN else _CLOSE / 2)
    rivals = [each for each in others if score[each] >= (close * 0.6 if each == WESTERN and is_usual else close)]
    if first == "gb18030" and oddity.get("cp949", 1) <= least and "cp949" not in rivals:
        rivals.append("cp949")  # every Korean name is a string of everyday Chinese characters too
    return Decoded(_text(data, first) or "", first, True, tuple(rivals[:3]), first == WESTERN and is_usual)


def _oddity(text: str, encoding: str) -> float:
    """2 for each thing that no name has, 1 for what no language spells, and a little for each rare character."""
    text = "".join(each for each in text if unicodedata.category(each) != "Mn")
    impossible = len(_SIGN_IN_WORD.findall(text)) + len(
        re.findall(r"[\x80-\x9f\ue000-\uf8ff\ufffd\u2500-\u25ff]", text)
    )
    words = [word for word in re.findall(r"[^\W\d_]+", text) if not word.isascii()]
    return 2 * impossible + sum(_word_oddity(word, encoding) for word in words) + (not words and not text.isascii())


@lru_cache(4096)
def _word_oddity(word: str, encoding: str) -> float:
    scripts = {unicodedata.name(each, "?").split()[0] for each in word if each not in "ªº"}
    small = word.replace("İ", "i").lower()
    if scripts & {"CJK", "HANGUL", "HIRAGANA", "KATAKANA", "HALFWIDTH"}:
        if re.search(r"[a-z][^a-zA-Z]|[^a-zA-Z][a-z]", word):
            return 2
        mixed = len(scripts) > 1 and bool(scripts & {"HANGUL", "HALFWIDTH", "CYRILLIC", "GREEK"})
        rare = sum(not _is_everyday(each, encoding) for each in word) / len(word)
        return mixed + rare * 0.6 + (len(word) > 5 and scripts == {"CJK"}) * 0.2
    if len(scripts) > 1 or scripts & {"SUPERSCRIPT", "VULGAR", "MICRO", "MODIFIER", "CARON"}:
        return 2
    if humps := sum(one.islower() and other.isupper() and not (one + other).isascii() for one, other in pairwise(word)):
        return min(2, humps + (not word[0].isupper()))  # "АнаМария" is a name
    accented = {each for each in small if not each.isascii()} - set("ªº")
    if scripts == {"LATIN"}:
        if len(word) > 3 and not re.search("[a-zA-Z]", word):
            return 2
        return bool(_MISSPELT.search(small)) + (not any(accented <= set(each) for each in _ALPHABETS))
    is_cased = word.islower() or word.istitle() or word.isupper() or word.lower() == word.upper()
    return bool(_MISSPELT.search(word.lower())) + (not is_cased) + word.islower() * 0.1


def _is_everyday(character: str, encoding: str) -> bool:
    codec, last = _EVERYDAY.get(encoding, (encoding, 0xFF))
    packed = character.encode(codec, "ignore")
    return len(packed) == 2 and packed[0] <= last
