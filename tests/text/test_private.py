import pytest
from hypothesis import given
from hypothesis import strategies as st

from baca_gui.corpus.index import TextIndex
from baca_gui.settings import Settings
from baca_gui.text.analyzer import Analyzer
from baca_gui.text.ignored import ignored_spans
from baca_gui.text.kinds import WordKind

PRIVATE = Analyzer(strip_html=True, strip_private=True)
BODY = "my parcel never came to the door."
# Every name is Zed or Quill, or one of the Persian two.
NAMES = {"zed", "quill", "زهرا", "رضایی"}


def learnt(text, analyzer=PRIVATE):
    return [word.form for word in analyzer.words(text) if not word.kind]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("ann.lee-58+shop@mail.acme.co.uk", WordKind.EMAIL),
        ("ann&#64;acme.com", WordKind.EMAIL),
        ("+44 7700 900274", WordKind.PHONE),
        ("(030) 555-0100", WordKind.PHONE),
        ("06.12.34.56.78", WordKind.PHONE),
        ("۰۹۱۲ ۳۴۵ ۶۷۸۹", WordKind.PHONE),
        ("٠٥٠١٢٣٤٥٦٧", WordKind.NUMBER),
        ("4111 1111 1111 1111", WordKind.NUMBER),
        ("4111-1111-1111-1111", WordKind.NUMBER),
        ("****4321", WordKind.NUMBER),
        ("GB29 NWBK 6016 1331 9268 19", WordKind.ID),
        ("DE89370400440532013000", WordKind.ID),
        ("ORD-781098", WordKind.ID),
        ("12-34-56", WordKind.DATE),
    ],
)
def test_no_part_of_a_shape_is_learnt(text, kind):
    assert learnt(f"it is {text} as i said") == ["it", "is", "as", "i", "said"]
    assert [span.kind for span in ignored_spans(f"it is {text} as i said", PRIVATE)] == [kind]


@pytest.mark.parametrize(
    "text",
    [
        f"Hi Zed,\n{BODY}",
        f"hi zed, {BODY}",
        f"Hello Zed Quill {BODY}",
        f"Hello, Zed! {BODY}",
        f"Urgent\nDear Mr. Z. Quill,\n{BODY}",
        f"Good morning Dr Quill,\n{BODY}",
        f"Zed,\n{BODY}",
        f"Sehr geehrte Frau Quill,\n{BODY}\nMit freundlichen Grüßen\nZed von Quill",
        f"Bonjour M. Quill,\n{BODY}\nBien à vous,\nZed Quill",
        f"Estimada Sra. Quill:\n{BODY}\nUn saludo,\nZed de la Quill",
        f"Merhaba Zed Bey,\n{BODY}\nSaygılarımla,\nZed Quill",
        f"Sayın Zed Quill,\n{BODY} İyi çalışmalar, Zed Quill",
        f"سلام خانم رضایی،\n{BODY}\nبا تشکر\nزهرا رضایی",
        f"زهرا جان\n{BODY}\nبا احترام، زهرا رضایی",
        f"جناب آقای رضایی\n{BODY}\nزهرا رضایی\n۰۹۱۲ ۳۴۵ ۶۷۸۹",
        f"{BODY} Thanks, Zed",
        f"{BODY} many thanks, zed",
        f"HI ZED,\n{BODY}\nREGARDS,\nZED QUILL",
        f"{BODY}\nZED QUILL, zq@example.com",
        f"{BODY}\nBien cordialement,\nZed QUILL",
        f"Bonjour M. QUILL {BODY}",
        f"{BODY} Kind regards Zed Quill",
        f"{BODY}\r\nthanks\r\nzed quill",
        f"{BODY}\nThanks for your help,\nZed",
        f"{BODY}\nBest,\nZed\nHead of Quill Ltd",
        f"{BODY}\nÜdvözlettel,\nZed",
        f"{BODY}\n-- \nzed, who writes for quill",
        f"{BODY}\n- Zed",
        f"{BODY}\nZed Quill\nThis message is meant for the person that it names.",
        f"{BODY}\nZed Quill, zq@example.com, card 4111111111111111",
        f"{BODY}\nZed Quill | Sales | 555-010-0100",
        f"<p>Dear Zed,</p><p>{BODY}</p>Regards,<br><b>Zed Quill</b>",
        f"From: Zed Quill\nTo: quill\nOrganization: Quill\nSubject: {BODY}",
        f"Von: Zed Quill <zq@example.com>\nBetreff: {BODY}",
        f"Name: Zed Quill\nMessage: {BODY}",
        f"Yes\nOn 3 May 2026, Zed Quill wrote:\n> {BODY}\n> Cheers\n> Zed",
        f"Ja\nAm 3. Mai schrieb Zed Quill <zq@example.com>:\n> {BODY}",
    ],
)
@pytest.mark.parametrize("language", ["none", "tr", "fa"])
def test_names_are_not_learnt_and_the_message_is(text, language):
    words = learnt(text, Analyzer(language, strip_html=True, strip_private=True))
    assert NAMES.isdisjoint(words) and BODY[:-1] in " ".join(words)


@pytest.mark.parametrize(
    "text",
    [
        "error 500 on the x86 build of 2024 with react@18.2 costs $2086.53 or 1,250,000",
        "hello how are you",
        "vitamins B12 B6 D3 K2 Q10 B1",
        "HI MY CARD IS LOST\nPLEASE HELP ME NOW",
        "Hi, refund please",
        "no thanks, cancel it",
        "I bought it at Best Buy",
        "Morning Star shares fell",
        "Urgent\nLost Card",
        "Thanks\nThe card came today",
        "To: cancel my order before it ships",
        "Ordered twice\nOn 3 May I wrote to you about my second refund:\nstill nothing",
        "I need these things today\n- Blue Shirt\n- Red Hat",
        "سلام کارت من گم شده است\nلطفا آن را مسدود کنید",
    ],
)
def test_ordinary_text_loses_nothing(text):
    assert learnt(text) == learnt(text, Analyzer())


def test_a_message_after_the_signature_is_kept():
    assert learnt(f"It broke today.\nThanks,\nZed\nPS {BODY}") == f"it broke today ps {BODY[:-1]}".split()


PIECES = [*"\n\n ,:.-@<>", "Hi", "Thanks", "Zed", "From", "wrote", "GB29", "NWBK", "555", "a", "--", "股票"]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), max_size=4))
def test_a_text_is_read_the_same_whatever_stands_beside_it(texts):
    index = TextIndex.build(texts, PRIVATE)
    assert index.kinds.tolist() == [word.kind for text in texts for word in PRIVATE.words(text)]
    for text in texts:
        assert all(0 <= start < end <= len(text) for start, end, _ in ignored_spans(text, PRIVATE))


def test_a_footer_is_boilerplate_whatever_its_number():
    footer = "Your ticket #{} is open and we will answer it soon"
    texts = [f"box{n} is late{n}\n{footer.format(91000 + n)}" for n in range(20)]
    analyzer = Analyzer.for_texts(texts, Settings(language="none"))
    assert learnt(f"lost card\n{footer.format(1234567)}", analyzer) == ["lost", "card"]


@pytest.mark.parametrize(
    "pattern",
    ["{}", "Hi Zed{n},\n{}\nThanks,\nQuill", "Ticket {n}\n{}", "Case {n}. {}", "Case {n} of mine {}"],
)
def test_a_message_that_many_send_is_no_boilerplate(pattern):
    messages = ["Where is my new card?", "Please close my account today."]
    texts = [pattern.format(messages[n % 2], n=n) for n in range(200)]
    assert "where is my new card" in " ".join(learnt(texts[0], Analyzer.for_texts(texts, Settings())))
