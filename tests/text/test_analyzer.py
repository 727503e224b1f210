import json
import pickle
import unicodedata

import pytest
import Stemmer
from hypothesis import given

from baca_gui.errors import BacaError
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.languages import LANGUAGES
from tests.text.strategies import languages, texts


def terms(text, language="none"):
    return [word.term for word in Analyzer(language).typed_words(text)]


def written(text, language="none"):
    return [text[word.start : word.end] for word in Analyzer(language).words(text)]


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("en", ["Refunds", "refunded", "REFUND", "re\u00adfund", "ｒｅｆｕｎｄ", "refund’s"]),
        ("en", ["don't", "don’t", "DON´T", "don`t", "donʼt"]),
        ("none", ["café", "cafe\u0301", "CAFÉ"]),
        ("none", ["ofﬁce", "office"]),
        ("none", ["IŞIK", "ışık"]),
        ("none", ["1402", "۱۴۰۲", "١٤٠٢", "१४०२"]),
        ("tr", ["IŞIK", "ışık", "Işıklar"]),
        ("tr", ["İSTANBUL", "istanbul", "İstanbul’da", "I\u0307stanbul", "İstanbul".lower()]),
        ("de", ["Straße", "STRASSE", "Straßen"]),
        ("fr", ["l’école", "écoles"]),
        ("ca", ["l'home", "home"]),
        ("ro", ["ştiinţă", "știință"]),
        ("el", ["δρόμος", "ΔΡΟΜΟΣ"]),
        ("hi", ["ज़रूरत", "जरूरत", "\u095bरूरत"]),
        ("fa", ["کیفیت", "كيفيت", "کیـــفیت", "کِیفیَّت"]),
        ("fa", ["کتاب", "کتابها", "کتاب\u200cها", "کتاب ها", "كتاب هاي", "کتاب\u200c هایش"]),
        ("fa", ["گل", "گلها", "گل\u200cهای", "گل ها"]),
        ("fa", ["می\u200cرود", "میرود", "می رود", "مي رود"]),
        ("none", ["کتابها", "کتاب\u200cها", "کتاب ها"]),
        ("ar", ["الكتاب", "الکتاب", "الْكِتَاب"]),
        ("ja", ["カード", "ｶｰﾄﾞ", unicodedata.normalize("NFD", "カード")]),
    ],
)
def test_spellings_of_one_word_meet(language, spellings):
    found = {tuple(terms(spelling, language)) for spelling in spellings}
    assert len(found) == 1
    assert len(found.pop()) == 1


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [("tr", "sıra", "sira"), ("fa", "تنها", "تن"), ("hi", "नए", "ने"), ("none", "refunds", "refund")],
)
def test_different_words_stay_apart(language, one, other):
    assert terms(one, language) != terms(other, language)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("😀👍🏽 good\r\nİİ news", ["😀", "👍", "good", "İİ", "news"]),
        ("a\0b\ud83dc", ["a", "b", "c"]),
        ("'quoted' _really_ error_code e-mail ____", ["quoted", "really", "error_code", "e", "mail"]),
        ("हिन्दी में समाचार।", ["हिन्दी", "में", "समाचार"]),
        ("کتاب ها را\u200c خواند", ["کتاب ها", "را", "خواند"]),
        ("کتاب\nها، کتاب هادی", ["کتاب", "ها", "کتاب", "هادی"]),
        ("😀ภาษาไทยง่ายOK", ["😀", "ภาษา", "ไทย", "ง่าย", "OK"]),
        ("カード\u200dカード", ["カード", "カード"]),
        ("❤️ \u0301 \u200c", ["❤"]),
        ("🇫🇷🇩🇪 © ™", ["🇫🇷", "🇩🇪"]),
        ("C++17, c#/.NET (g++)", ["C++", "17", "c#", ".NET", "g++"]),
        ("a++b order# 5 example.net well...net", ["a", "b", "order", "5", "example", "net", "well", "net"]),
    ],
)
def test_spans_lie_on_the_words(text, words):
    assert written(text) == words


def test_a_chinese_word_is_followed_by_its_characters():
    text = "𝄞iPhone手机在北京"
    words = [(word.term, text[word.start : word.end]) for word in Analyzer("zh").words(text)]
    assert words == [
        ("iphone", "iPhone"),
        *[(term, "手机") for term in ("手机", "手", "机")],
        ("在", "在"),
        *[(term, "北京") for term in ("北京", "北", "京")],
    ]


def test_a_typed_chinese_phrase_is_a_run_of_the_documents_words():
    document = " ".join(word.term for word in Analyzer("zh").words("我们喜欢北京天气。"))
    assert " ".join(terms("喜欢北京", "zh")) in document
    assert terms("北京", "zh") == ["北京"]


def test_japanese_is_divided_into_words():
    assert {"東京", "ホテル", "予約"} <= set(terms("東京のホテルを予約しました", "ja"))


def test_decomposed_kana_give_the_same_words():
    text = "あしがいたいのでガイドをよびました"
    assert terms(unicodedata.normalize("NFD", text), "ja") == terms(text, "ja")


def test_signs_are_words_only_in_chinese_and_japanese():
    assert terms("《》5%", "zh") == ["《", "5", "%"]
    assert terms("《》5%", "en") == ["5"]


def test_every_snowball_language_is_offered():
    offered = {name.lower() for name in LANGUAGES.values()}
    assert set(Stemmer.algorithms()) - {"porter", "dutch_porter"} <= offered


@pytest.mark.parametrize("language", LANGUAGES)
def test_stop_lists_are_short_lists_of_single_words(language):
    stop_words = Analyzer(language).stop_words
    assert 5 < len(stop_words) < 35
    assert all(len(terms(word, language)) == 1 for word in stop_words)
    assert not {"not", "computer", "nicht", "pas", "не", "نه", "नहीं"} & set(stop_words)


def test_no_language_has_no_stop_list():
    assert Analyzer("none").stop_words == ()


def test_every_letter_has_a_form():
    letters = " ".join(filter(str.isalpha, map(chr, [*range(0x3400), *range(0xF900, 0x20000)])))
    words = Analyzer().words(letters)
    assert len(words) > 15_000
    assert all(word.form and " " not in word.form for word in words)


@given(texts, languages)
def test_a_words_span_gives_that_word_again(text, language):
    analyzer = Analyzer(language)
    spans = {}
    for word in analyzer.words(text):
        spans.setdefault((word.start, word.end), word.term)
    assert list(spans) == sorted(spans)
    for (start, end), term in spans.items():
        assert terms(text[start:end], language) == [term]


def test_an_analyzer_survives_json_and_pickle():
    analyzer = Analyzer.for_texts(
        ["x"], Settings(language="de", strip_html=True), ["Mit freundlichen Grüßen"]
    )
    stored = json.dumps(analyzer.to_json())
    assert "freundlich" not in stored
    assert Analyzer.from_json(json.loads(stored)) == analyzer == pickle.loads(pickle.dumps(analyzer))
    assert hash(Analyzer.from_json(json.loads(stored))) == hash(analyzer)


@pytest.mark.parametrize("damage", [{"language": 3}, {"ignored_lines": ["footer"]}, {"strip_html": None}])
def test_damaged_settings_are_refused(damage):
    with pytest.raises(BacaError, match="damaged"):
        Analyzer.from_json(Analyzer().to_json() | damage)


@pytest.mark.parametrize("typed", ["fa", "FA", "Persian", "fa-IR", "fa_IR"])
def test_a_language_is_taken_by_code_or_name(typed):
    assert Analyzer.for_texts([], Settings(language=typed)).language == "fa"


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(BacaError, match=r'"klingon".*auto, none.*fa'):
        Analyzer.for_texts([], Settings(language="klingon"))


@pytest.mark.parametrize("word", ["word", "don't", ".NET", "C++", "x" * 63, "x" * 64, "y" * 65, "z" * 3000])
def test_a_word_is_the_same_wherever_it_stands_in_a_long_text(word):
    for before in range(1016, 1027):
        text = f"{word}{' ' * max(1, before - len(word))}{word} '{word}' {word[:-1]}q"
        assert written(text)[:3] == [word] * 3
        hashes = Analyzer().read([text]).words.hashes
        assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


def test_long_words_that_differ_only_in_the_order_of_distant_letters_are_told_apart():
    words = [f"a{'x' * 63}b", f"b{'x' * 63}a"]
    assert len(set(Analyzer().read([" ".join(words)]).words.hashes.tolist())) == 2
