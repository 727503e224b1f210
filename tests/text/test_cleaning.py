import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.cleaning import may_hold_html, without_html, without_markup, without_quotes

HTML = Analyzer(strip_html=True)
QUOTES = Analyzer(strip_quotes=True)
REPEATED = Settings(language="none", strip_repeated=True)
NOTHING = Settings(language="none", strip_private=False, strip_html=False, strip_repeated=False)
BODIES = [f"order{number} is late{number}" for number in range(12)]


def kept(analyzer, text):
    return " ".join(word.form for word in analyzer.words(text) if not word.kind)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<P class="a>b">One</P><p>two<br/>three', "one two three"),
        ("<!DOCTYPE html><style>p {color: red}</style><script>if (a<b) go()</script><!-- x -->Hi", "hi"),
        ("<b>W</b>ord caf&eacute; &Eacute;t&#233; a&nbsp;b &lt;tag&gt;", "word café été a b tag"),
        (
            "if a < b and c > d, write to <sam@example.org> at AT&T",
            "if a b and c d write to sam example org at at t",
        ),
        ("if a<b and c>d then <IBM> or <Acme Corp> rose", "if a b and c d then ibm or acme corp rose"),
        ("the <script> tag <!-- fails", "the script tag fails"),
        ("I don&#39;t g&amp;uuml;n<o:p></o:p><td nowrap=1 x>ok", "i don't gün ok"),
    ],
)
def test_markup_is_no_words(text, words):
    assert kept(HTML, text) == words


def test_spans_point_into_the_original_markup():
    text = "<p>😀 <i>Nice</i> caf&eacute;</p>"
    assert [text[word.start : word.end] for word in HTML.words(text)] == ["😀", "Nice", "caf&eacute;"]


def test_typed_rules_are_not_cleaned():
    assert [word.form for word in HTML.typed_words("<b>")] == ["b"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Yes\r\n\r\nOn 3 May, Sam wrote:\r\n> Is it\r\n>> late\r\nSorry", "yes sorry"),
        ("Yes\nOn 3 May 2024, Sam <sam@example.org>\nwrote:\n\n> Is it late", "yes"),
        ("Yes\nOn 3 May, Sam wrote:\nIs it late", "yes"),
        ("Ja\nAm 3. Mai schrieb Sam <sam@example.org>:\n> Zu spät", "ja"),
        ("Yes\n-----Original Message-----\nIs it late", "yes"),
        ("Yes\nFrom: Sam\nSent: Monday\nIs it late", "yes"),
        ("From: Sam\nDate: Monday\nLate", "from sam date monday late"),
        ("To: Al\nFrom: Sam\nDate: Monday\nLate", "to al from sam date monday late"),
        ("Hi\nThe bank wrote:\nno refund", "hi the bank wrote no refund"),
    ],
)
def test_quoted_replies_are_no_words(text, words):
    assert kept(QUOTES, text) == words


@given(st.lists(st.sampled_from([*"<>/&;#\"' \r\nab1", "<b>", "<!--", "&amp", "&nGt;", "&#0;", "wrote:"])))
def test_cleaning_keeps_the_length(pieces):
    text = "".join(pieces)
    assert len(without_html(text)) == len(without_markup(text)) == len(without_quotes(text)) == len(text)


@given(
    st.lists(
        st.lists(st.sampled_from([*"<>/&;# \nbé", "<p", "<!--", "-->", "&lt", "<![", "</x-y"])).map("".join)
    )
)
def test_the_quick_look_for_html_misses_none(texts):
    suspects = may_hold_html("\n".join(texts), texts)
    assert {row for row, text in enumerate(texts) if without_html(text) != text} <= set(suspects)


@pytest.mark.parametrize(
    "ending",
    [
        "\n--\r\nAcme Support\r\nCall us on 555 0100\n",
        ". This message is private. Delete it if it is not for you.",
        ".\u00a0انتهای پیام\u200c\n",
        "\nReuter",
    ],
)
def test_a_shared_ending_is_no_words(ending):
    analyzer = Analyzer.for_texts([body + ending for body in BODIES], REPEATED)
    assert kept(analyzer, "my card is lost" + ending.rstrip(". \n")) == "my card is lost"


def test_a_sign_off_learnt_as_a_line_also_goes_at_the_end_of_one():
    analyzer = Analyzer.for_texts([f"{body}\nEnd of message" for body in BODIES], REPEATED)
    assert kept(analyzer, "Prices rose. END OF MESSAGE!") == "prices rose"
    assert kept(analyzer, "The end of message is near") == "the end of message is near"


def test_boilerplate_is_the_same_however_the_texts_are_cut_into_chunks(monkeypatch):
    texts = [f"{body}\nAcme Support" for body in BODIES]
    whole = Analyzer.for_texts(texts, REPEATED).ignored_lines
    monkeypatch.setattr("baca_gui.text.batches.CHUNK_CHARACTERS", 50)
    assert len(whole) == 1 and Analyzer.for_texts(texts, REPEATED).ignored_lines == whole


def test_copies_of_a_document_are_not_repeated_lines():
    assert not Analyzer.for_texts(["Lost card\nPlease help"] * 20 + BODIES, REPEATED).ignored_lines


def test_a_frequent_request_is_not_a_footer():
    texts = [f"{body}\nWhere is my card?" for body in BODIES] + ["Where is my card?", "where is my card"]
    assert kept(Analyzer.for_texts(texts, REPEATED), texts[0]).endswith("where is my card")


def test_all_ignoring_can_be_turned_off():
    assert Analyzer.for_texts([f"{body}\nAcme Support" for body in BODIES], NOTHING) == Analyzer()


@pytest.mark.parametrize("joint", ["\n", ". "])
def test_the_line_found_around_a_word_can_be_ignored(joint):
    texts = [f"{body}{joint}Thank you, Acme Support!" for body in BODIES]
    repeated = Analyzer().repeated_lines(texts)
    at = texts[0].index("Acme")
    line = Analyzer().repeated_line_at(texts[0], at, at + 4, repeated)
    assert line == "Thank you, Acme Support"
    assert Analyzer().repeated_line_at(texts[0], 0, 5, repeated) is None
    assert kept(Analyzer.for_texts(texts, NOTHING, [line]), texts[1]) == BODIES[1]


def test_digests_in_saved_models_keep_their_meaning():
    assert kept(Analyzer(ignored_lines=frozenset({"6a59f1d2a0d9ca86"})), "Hello\nAcme Support") == "hello"


def test_a_comment_that_is_never_closed_stays_text():
    text = "<!-- " + "some - words " * 5000
    assert without_html(text + "<!-- gone -->") == text + "\n" * 13
