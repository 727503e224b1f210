"""A small corpus, and ways of saving it that owe nothing to the product's own writer."""

import csv
import io
import zipfile
from html import escape

import xlsxwriter

TEXTS = [
    "I was charged twice for the March invoice, please refund one",
    "The parcel never arrived; tracking shows nothing",
    "My invoice lists a café fee that I never agreed to",
    'The courier left the "fragile" box in the rain',
    "Please send a corrected invoice to our office",
    "Two items were missing from the parcel",
]
NAMES = ["billing", "delivery"] * 3
LABELS = [(name,) for name in NAMES]
ROWS = [["text", "label"], *map(list, zip(TEXTS, NAMES, strict=True))]


def rows_of(columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def save_csv(path, rows=ROWS, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def save_xlsx(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def save_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def save_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def save_ods(path, rows=ROWS):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(cell.format(escape(text)) for text in row)}</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Tickets">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return save_zip(path, {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def docx_bytes(paragraph, table_cell):
    import docx

    document = docx.Document()
    document.add_paragraph(paragraph)
    document.add_table(1, 1).cell(0, 0).text = table_cell
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def pdf_bytes(text):
    drawing = f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 200]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
