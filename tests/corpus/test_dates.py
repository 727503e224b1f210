import pytest

from baca_gui.corpus.dates import AmbiguousDates, looks_like_dates, parse_dates
from baca_gui.errors import BacaError


def read(*cells, order=""):
    return parse_dates(cells, "sent", order).moments.astype(str).tolist()


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-03-04", "2024-03-04T00:00:00"),
        ("2024-03-04T15:06:07.123+01:00", "2024-03-04T15:06:07"),
        (" 2024/3/4 12:06 AM ", "2024-03-04T00:06:00"),
        ("20240304", "2024-03-04T00:00:00"),
        ("Mon, 4 Mar 2024 15:06:07 +0000 (UTC)", "2024-03-04T15:06:07"),
        ("March 4th, 2024 at 3:06 pm", "2024-03-04T15:06:00"),
        ("04-Mar-24", "2024-03-04T00:00:00"),
        ("25.03.2024", "2024-03-25T00:00:00"),
        ("۲۰۲۴/۰۳/۰۴", "2024-03-04T00:00:00"),
        ("4/4/2024", "2024-04-04T00:00:00"),
    ],
)
def test_dates_as_people_write_them(cell, moment):
    assert read(cell, "", "soon", "2024-02-30") == [moment, "NaT", "NaT", "NaT"]


def test_one_clear_date_settles_the_order_of_all():
    assert read("03/04/2024", "25/04/2024")[0].startswith("2024-04-03")
    assert read("03/04/2024", "04/25/2024")[0].startswith("2024-03-04")


@pytest.mark.parametrize("cells", [("03/04/2024", "05/04/2024"), ("03/04/2024", "25/04/2024", "04/25/2024")])
def test_the_order_is_never_guessed(cells):
    with pytest.raises(AmbiguousDates, match="day or the month"):
        read(*cells)
    assert read(*cells, order="month-first")[0].startswith("2024-03-04")


@pytest.mark.parametrize("cells", [["12", "3.5", "open"], ["1402/02/11"], [""], []])
def test_other_columns_hold_no_dates(cells):
    assert not looks_like_dates(cells)
    with pytest.raises(BacaError, match="holds no dates"):
        read(*cells)
