"""The import dialog's fields, and what each offers."""

FIELDS = {
    "sheet": ("Sheet", "The sheet that holds the documents"),
    "label_column": ("Label column", "The column that holds a document's class"),
    "text_columns": ("Text columns", "The columns that hold a document's words. Several are joined."),
    "header_row": ("Header row", "The row that names the columns. What stands above it is left out."),
    "header_rows": ("Header height", "How many rows the header takes, with any rows of questions or types"),
    "separator": ("Separator", "The character between the cells of a row"),
    "encoding": ("Encoding", "Change this if accents or whole words look garbled."),
    "label_separator": ("Several labels", "The character between labels, where a document can have several"),
    "verdict_column": ("Rejected by", "The column that says whether each label was accepted or rejected"),
}
"""Each reading option's title and tip."""
# The others are folded away, unless one is in doubt.
MAIN_FIELDS = ("sheet", "text_columns", "label_column")
LAYOUT = ("sheet", "header_row", "header_rows", "separator", "encoding")
CLEANING = ("strip_private", "strip_html", "strip_quotes", "strip_repeated")
_MARKS = {",": "Comma", ";": "Semicolon", "|": "Vertical bar"}
SEPARATORS = _MARKS | {"\t": "Tab", "": "None: one column"}
LABEL_SEPARATORS = {None: "Detect", "": "No: one label each"} | {
    mark: f"{name} between them"
    for mark, name in (_MARKS | {"#": "#", "/": "Slash", " ": "Space", "\n": "Line break"}).items()
}
ENCODINGS = {
    None: "Detect",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp866": "Cyrillic, DOS (866)",
    "cp1254": "Turkish (1254)",
    "cp1256": "Arabic, Persian (1256)",
    "gb18030": "Chinese (GB18030)",
    "cp932": "Japanese (Shift JIS)",
}
