import gzip
import io
import mailbox
import os
import sys
import zipfile
from email.message import EmailMessage

import pytest

from baca_gui.corpus.reading import open_batches, read_corpus
from baca_gui.corpus.writing import table_writer, write_table
from tests.corpus.reading.test_exports import INPUTS, read, said
from tests.corpus.saved_files import pdf_bytes, save_folder, save_zip

RIS = """Provider: Some Press

TY  - JOUR
T1  - Late parcels
AU  - Reed, T.
AU  - Wei, L.
N2  - Parcels come late
in the rain.
KW  - post
rain
ZZ  - a field of its own
ER  -

2.
TY  - BOOK
TI  - No abstract
TY  - JOUR
AB  - No title
"""
NBIB = """
PMID- 101
DP  - 2020 Mar
TI  - Late
      parcels
LID - 10.1/a [doi]
AB  - Parcels come late in the
      rain.
FAU - Reed, Tom
AU  - Reed T
OWN - NLM

PMID- 102
TI  - No abstract
"""
REFERENCES = ["Late parcels\n\nParcels come late in the rain.", "No abstract", "No title"]


def text_of(tmp_path, name, content):
    (text,) = read(save_folder(tmp_path, {name: content}) / name).texts
    return text


def mail(subject, body):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(body)
    return message


@pytest.mark.parametrize("name, text", [("a.ris", RIS), ("a.txt", RIS), ("a.nbib", NBIB), ("a.txt", NBIB)])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_references(tmp_path, name, text, ending):
    data = ("\ufeff" + text.replace("\n", ending)).encode()
    for path in save_folder(tmp_path, {name: data}) / name, save_zip(tmp_path / "a.zip", {name: data}):
        corpus = read(path)
        assert (corpus.texts, corpus.classes) == (REFERENCES[: 3 if text is RIS else 2], ())
        assert corpus.columns["authors"][0] == ("Reed, T.; Wei, L." if text is RIS else "Reed, Tom")


@pytest.mark.parametrize(
    "text, kept",
    [
        (
            RIS,
            ["T1  - Late parcels", "AU  - Wei, L.", "KW  - rain", "ZZ  - a field of its own", "TY  - BOOK"],
        ),
        (NBIB, ["AN  - 101", "DO  - 10.1/a", "PY  - 2020", "N1  - OWN: NLM"]),
    ],
)
def test_references_are_written_back_with_their_fields_and_the_latest_decision(tmp_path, text, kept):
    source = save_folder(tmp_path, {"0.txt": text}) / "0.txt"
    for name, decision in ("1.ris", "not relevant"), ("2.ris", "relevant"):
        with (
            open_batches(source) as batches,
            table_writer(tmp_path / name, [*batches.columns, "judged"]) as out,
        ):
            out.write([*row, decision] for batch in batches for row in batch.rows)
        source = tmp_path / name
    lines = source.read_text().splitlines()
    assert set(kept) <= set(lines)
    corpus = read(source)
    assert lines.count("N1  - BACA judged: relevant") == lines.count("ER  - ") == len(corpus)
    assert (corpus.texts, corpus.classes) == (read(tmp_path / "0.txt").texts, ("relevant",))
    assert "not relevant" not in source.read_text()


def test_any_table_can_be_written_as_ris(tmp_path):
    write_table(
        tmp_path / "a.ris", {"text": ["Late\n\nIt rained.\nER  - \nTY  - X"], "DOI": ["10.1/a"], "n": [7]}
    )
    corpus = read(tmp_path / "a.ris")
    assert corpus.texts == ["Late\n\nIt rained. ER - TY - X"]
    assert (corpus.columns["doi"], corpus.columns["N1"]) == (["10.1/a"], ["n: 7"])


def test_mailboxes(tmp_path):
    texts = ["One\n\nHello\nFrom now on, write to me", "Two\n\nTrès cher"]
    for name in "Billing.mbox", "Delivery.mbox":
        box = mailbox.mbox(tmp_path / name)
        for text in texts:
            box.add(mail(*text.split("\n\n")))
        box.close()
    assert read(tmp_path).labels == [("Billing",)] * 2 + [("Delivery",)] * 2
    data = (tmp_path / "Billing.mbox").read_bytes()
    forms = {"Inbox": data.replace(b">From", b"From"), "a.mbox.gz": gzip.compress(data)}
    for name in forms:
        corpus = read(save_folder(tmp_path, forms) / name)
        assert (corpus.texts, corpus.classes) == (texts, ())


def test_a_maildirs_folders_are_its_classes(tmp_path):
    box = mailbox.Maildir(tmp_path / "mail")
    box.add(mail("Loose", "In the inbox"))
    assert (read(tmp_path / "mail").texts, read(tmp_path / "mail").classes) == (["Loose\n\nIn the inbox"], ())
    seen = mailbox.MaildirMessage(mail("Fee", "Too high"))
    seen.set_subdir("cur")
    box.add_folder("Billing").add(seen)
    files = {p.relative_to(tmp_path).as_posix(): p.read_bytes() for p in tmp_path.rglob("*") if p.is_file()}
    for path in tmp_path / "mail", save_zip(tmp_path / "a.zip", files):
        corpus = read(path)
        assert dict(zip(corpus.texts, corpus.labels, strict=True)) == {
            "Loose\n\nIn the inbox": (),
            "Fee\n\nToo high": ("Billing",),
        }
    assert read(save_folder(tmp_path / "a", {"new/1.txt": "a", "old/2.txt": "b"})).classes == ("new", "old")


@pytest.mark.parametrize(
    "charset, codec, text",
    [
        ("iso-8859-1", "cp1252", "It’s 5 €"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("Shift_JIS", "cp932", "①番の荷物"),
        ("x-gbk", "gbk", "我們"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("iso-2022-jp", "iso2022_jp", "荷物"),
        ("us-ascii", "utf-8", "Très cher"),
        ("no-such-thing", "utf-8", "Très cher"),
    ],
)
def test_charsets_as_mail_and_pages_name_them(tmp_path, charset, codec, text):
    data = text.encode(codec)
    word = "".join(f"={byte:02X}" for byte in data)
    head = f"Subject: Re: =?{charset}?Q?{word}?=\nContent-Type: text/plain; charset={charset}\n\n"
    assert text_of(tmp_path, "a.eml", head.encode() + data) == f"Re: {text}\n\n{text}"
    raw = b"Subject: " + text.encode() + b"\n\nHello"
    assert text_of(tmp_path, "a.eml", raw) == f"{text}\n\nHello"
    assert text_of(tmp_path, "a.html", f'<meta charset="{charset}"><p>'.encode() + data) == text


def test_attachments_stay_out_of_a_body_in_parts(tmp_path):
    message = mail("Hi", "Before")
    message.add_alternative("<p>Before</p>", subtype="html")
    message.add_attachment("A log", filename="a.txt")
    message.add_attachment("<b>After</b>", subtype="html", disposition="inline")
    assert text_of(tmp_path, "a.eml", message.as_bytes()) == "Hi\n\nBefore\n\nAfter"


@pytest.mark.parametrize(
    "space",
    [
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "http://purl.oclc.org/ooxml/wordprocessingml/main",
    ],
)
def test_tracked_changes_in_ordinary_and_strict_documents(tmp_path, space):
    changes = {"moveFrom": "late ", "ins": "It came ", "del": "never ", "moveTo": "late"}
    body = "".join(f"<{tag}><r><t>{text}</t></r></{tag}>" for tag, text in changes.items())
    parts = {
        "_rels/.rels": '<all><Relationship Type="x/officeDocument" Target="/word/a.xml"/></all>',
        "word/a.xml": f'<document xmlns="{space}"><body><p>{body}</p></body></document>',
    }
    assert read(save_zip(tmp_path / "a.docx", parts)).texts == ["It came late"]


@pytest.mark.parametrize(
    "lines, text",
    [
        (["My out-of-", "pocket costs"], "My out-of-pocket costs"),
        (["My out-", "of-pocket costs"], "My out-of-pocket costs"),
        (["The deliv-", "ery was late"], "The delivery was late"),
        (["A follow-up to my follow-", "up call"], "A follow-up to my follow-up call"),
    ],
)
def test_a_word_broken_across_a_pdfs_lines(tmp_path, lines, text):
    assert text_of(tmp_path, "a.pdf", pdf_bytes(") Tj 0 -14 Td (".join(lines))) == text


def legacy_zip(path, files, encoding):
    """Python would write these names as UTF-8."""
    stand_ins = {name: str(n).ljust(len(name.encode(encoding)), "~") for n, name in enumerate(files)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(stand_ins[name], content)
    data = packed.getvalue()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode(encoding))
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    "names, contents, classes, text",
    [
        ("cp866", "cp1251", ("Политика", "Спорт"), "Сегодня прошёл большой матч по футболу"),
        ("cp850", "cp1252", ("Livré", "Réclamation"), "Le colis est arrivé cassé, très déçu"),
        ("cp932", "utf-8", ("ソフト", "表示"), "画面の表示がおかしいです"),
        ("gbk", "gbk", ("体育", "财经"), "今天的足球比赛非常精彩，我们都很高兴"),
    ],
)
def test_names_in_a_legacy_encoding(tmp_path, names, contents, classes, text):
    files = {f"{name}/1.txt": text.encode(contents) for name in classes}
    path = legacy_zip(tmp_path / "a.zip", files, names)
    for options in {}, {"encoding": names if contents == "utf-8" else contents}:
        corpus = read(path, **options)
        assert (corpus.classes, corpus.texts) == (classes, [text] * 2)
        assert "Read the names" in said(corpus)
    if sys.platform == "linux":
        on_disk = {os.fsdecode(name.encode(names)): content for name, content in files.items()}
        assert read(save_folder(tmp_path / "a", on_disk)).classes == classes


def test_the_encoding_of_names_leaves_utf8_documents_alone():
    assert read_corpus(INPUTS / "cp866-names.zip", encoding="cp866") == read_corpus(
        INPUTS / "cp866-names.zip"
    )


@pytest.mark.parametrize("save", [save_folder, save_zip])
def test_the_exports_of_several_databases_are_one_list(tmp_path, save):
    files = {"scopus.ris": RIS, "pubmed.txt": NBIB, "more/embase.RIS": RIS}
    alone = [read_corpus(save_folder(tmp_path, files) / name) for name in files]
    corpus = read(save(tmp_path / "review.zip", files | {"how we searched.md": "By hand"}))
    assert sorted(corpus.texts) == sorted(text for each in alone for text in each.texts)
    assert len(set(corpus.columns["file"])) == 3
    assert not corpus.classes
    assert "how we searched.md" in said(corpus)


def test_a_mailbox_may_end_its_lines_with_carriage_returns(tmp_path):
    box = "".join(f"From a@b.org Mon Mar  2 10:00:00 2026\rSubject: {each}\r\rHello\r\r" for each in "AB")
    assert read(save_folder(tmp_path, {"old.mbox": box}) / "old.mbox").texts == ["A\n\nHello", "B\n\nHello"]


def test_a_reference_keeps_its_confidence(tmp_path):
    records = read_corpus(save_folder(tmp_path, {"a.ris": RIS}) / "a.ris").columns["RIS record"]
    write_table(tmp_path / "b.ris", {"RIS record": records, "confidence": [0.5] * len(records)})
    assert (tmp_path / "b.ris").read_text().count("N1  - BACA confidence: 0.5") == len(records)
