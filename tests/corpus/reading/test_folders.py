import pytest

from baca_gui.corpus.reading import preview, read_corpus
from baca_gui.errors import BacaError
from tests.corpus.saved_files import docx_bytes, pdf_bytes, save_folder, save_zip

EMAIL = (
    "From: a@example.com\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\nContent-Type: text/html; charset=iso-8859-1\r\n"
    "Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>Tr=E8s <b>cher</b></p>\r\n"
)
PAGE = "<title>Late</title><style>p {}</style><p>Box &amp; lid</p><p>miss<i>ing</i><script>x</script></p>"
DOCUMENTS = {
    "billing/1.txt": ("Un café très cher".encode("cp1252"), "Un café très cher"),
    "billing/2.EML": (EMAIL, "Café\n\nTrès cher"),
    "billing/2023/3.md": ("# Refund".encode("utf-16"), "# Refund"),
    "livré/4.html": (PAGE, "Late\nBox & lid\nmissing"),
    "livré/5.docx": (docx_bytes("Wet box", "in a table"), "Wet box\nin a table"),
    "livré/6.pdf": (pdf_bytes("Lost parcel"), "Lost parcel"),
    "livré/7001": ("No suffix", "No suffix"),
}
FILES = {name: content for name, (content, _) in DOCUMENTS.items()}
BAD = {
    "billing/.DS_Store": (b"\0", "hidden"),
    "billing/a.png": (b"\x89PNG", "not a .txt"),
    "billing/b.docx": (b"no zip", "damaged"),
    "billing/c.txt": (bytes(range(256)) * 4, "binary"),
    "billing/d.pdf": (pdf_bytes(""), "scan"),
}


@pytest.mark.parametrize(
    "save, name, prefix", [(save_folder, "a", ""), (save_zip, "a.zip", ""), (save_zip, "a.zip", "tickets/")]
)
def test_a_subfolder_is_a_class_and_every_skipped_file_has_a_reason(tmp_path, save, name, prefix):
    files = FILES | {name: content for name, (content, _) in BAD.items()}
    path = save(tmp_path / name, {prefix + name: content for name, content in files.items()})
    corpus = read_corpus(path)
    assert corpus.texts == preview(path).texts == [text for _, text in DOCUMENTS.values()]
    assert corpus.labels == [("billing",)] * 3 + [("livré",)] * 4
    assert corpus.columns == {"file": list(DOCUMENTS)}
    reasons = {name.removeprefix(prefix): reason for name, reason in corpus.report.skipped.items()}
    assert reasons.keys() == BAD.keys()
    assert all(word in reasons[name] for name, (_, word) in BAD.items())


def test_files_outside_subfolders_are_unlabelled(tmp_path):
    flat = {"a.txt": "one", "b.txt": "two"}
    wrapped = {f"mail/{name}": text for name, text in flat.items()}
    for path in save_folder(tmp_path / "flat", flat), save_zip(tmp_path / "a.zip", wrapped):
        corpus = read_corpus(path)
        assert (corpus.texts, corpus.label_column) == (["one", "two"], None)
    assert read_corpus(save_folder(tmp_path / "mixed", flat | wrapped)).report.unlabelled == list(flat)


def test_one_document_is_a_corpus(tmp_path):
    assert read_corpus(save_folder(tmp_path, {"a.pdf": pdf_bytes("Lost parcel")}) / "a.pdf").texts == [
        "Lost parcel"
    ]


def test_train_and_test_are_not_taken_for_classes(tmp_path):
    with pytest.raises(BacaError, match="not classes"):
        read_corpus(save_folder(tmp_path, {"train/a/1.txt": "one", "test/a/2.txt": "two"}))


def test_a_folder_without_documents_says_what_it_holds(tmp_path):
    with pytest.raises(BacaError, match=r"no readable document.*a\.png"):
        read_corpus(save_folder(tmp_path, {"a.png": b"x"}))
