"""Angles and labels, as spreadsheets and people save them."""

from pathlib import Path

import pytest
from libraries import put

from semline.core.errors import SemlineError
from semline.datasets import table
from semline.levelling.angle_table import read_angles


def angles_in(text, encoding="utf-8"):
    return read_angles(put("angles.csv", text.encode(encoding)))


def labels_in(*rows):
    put("Küste.jpg")
    text = "\r\n".join(["image;x1;y1;x2;y2;primary", *rows])
    (record,) = table.read(put("labels.csv", text.encode()))
    return record


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "image;angle (°)\r\nKüste.jpg;4,125\r\n",
        "image\tAngle [deg]\rKüste.jpg\t4.125°",
        '"Holiday" photos\n"image","angle"\n"Küste.jpg","4,125"\n',
    ],
)
def test_angles_are_read_as_excel_saves_them(text, encoding):
    assert angles_in(text, encoding) == {"Küste.jpg": 4.125}


@pytest.mark.parametrize("name", ["Ж.jpg", "œufµ².jpg", "🌅.jpg"])
def test_utf_8_that_looks_odd_is_still_utf_8(name):
    assert angles_in(f"image;angle\r\n{name};1,5\r\n") == {name: 1.5}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('a.jpg,1,"sea\nb.jpg,4,\n', "row 3: a quote is not closed"),
        ('a.jpg,1,"sea\nb.jpg,4,"sky"\n', "row 3: a quote is not closed"),
        ('a.jpg,1,"two\nlines"\n"b.jpg,4', "row 5: a quote is not closed"),
        ("a.jpg,1\nb.jpg;4\n", "row 4: .*not separated by ','"),
    ],
)
def test_no_row_is_dropped_in_silence(rows, message):
    with pytest.raises(SemlineError, match=message):
        angles_in(f"Holiday\nimage,angle,note\n{rows}")


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ("0;1.400;40;12.5", [0, 1.4, 40, 12.5]),
        ("0;2,125;40;120,375", [0, 2.125, 40, 120.375]),
        ("0;1.400,5;4 000;1'500", [0, 1400.5, 4000, 1500]),
    ],
)
def test_other_numbers_show_which_mark_is_decimal(cells, line):
    assert labels_in(f"Küste.jpg;{cells}").lines.tolist() == [line]


@pytest.mark.parametrize("cells", ["0;1400;4.000;1.500", "0;1,5;4.000;9", "0.5;1,5;4.000;9"])
def test_a_mark_that_may_be_for_thousands_is_refused(cells):
    with pytest.raises(SemlineError, match=r"row 2: '4\.000' is ambiguous: write 4000"):
        labels_in(f"Küste.jpg;{cells}")


@pytest.mark.parametrize(("no", "yes"), [("FALSCH", "WAHR"), ("FAUX", "VRAI"), ("nein", "ja")])
def test_the_primary_line_is_marked_in_the_spreadsheets_language(no, yes):
    assert labels_in(f"Küste.jpg;0;1;9;2;{no}", f"Küste.jpg;0;5;9;6;{yes}").primary == 1


def test_an_accent_may_be_stored_apart_from_its_letter():
    assert Path(labels_in("Ku\N{COMBINING DIAERESIS}ste.jpg;0;1;9;2").image).is_file()
