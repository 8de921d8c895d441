"""Encodings, separators, quotes, and the rows around a table of text."""

import bz2
import gzip

import numpy as np
import pandas as pd
import pytest

from conformal_shift._tables import limits
from conformal_shift._tables.numbers import numbers
from conformal_shift._tables.writing import write_table

CLEAN = "town,area,price\nKöln,1.5,10\nEly,22.25,20\nAyr,3,45\n"
COLUMNS = {
    "town": ["Köln", "Ely", "Ayr"],
    "area": ["1.5", "22.25", "3"],
    "price": ["10", "20", "45"],
}
FILES = {
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows.csv": CLEAN.encode("cp1252"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "PACKED.CSV.GZ": gzip.compress(CLEAN.encode("utf-16")),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "spaces.dat": CLEAN.replace(",", " "),
    "aligned.txt": "town  area price\nKöln   1.5    10 \r\n Ely 22.25    20\n Ayr     3    45\n",
    "savetxt.txt": "# " + CLEAN.replace(",", " "),
    "comment.csv": "# exported today, by the till, unedited\n" + CLEAN,
    "comments.csv": "# a,b,c,d,e,f,g,h\n#\n# rows: 3\n\n" + CLEAN,
    "comment.dat": "# three homes sold\n" + CLEAN.replace(",", " "),
    "quoted_title.csv": '"Homes","sold"\n' + CLEAN,
    "sep.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "groups.csv": "Place,Values,\n" + CLEAN,
    "units.csv": CLEAN.replace("price\n", "price\n,m2,$\n"),
    "remark.csv": CLEAN + "\nSource: the till\n",
    "pandas.csv": ",town,area,price\n0,Köln,1.5,10\n1,Ely,22.25,20\n2,Ayr,3,45\n",
    "r.csv": '"","town","area","price"\n"a","Köln",1.5,10\n"b","Ely",22.25,20\n"c","Ayr",3,45\n',
    "r.txt": '"town" "area" "price"\n"1" "Köln" 1.5 10\n"2" "Ely" 22.25 20\n"3" "Ayr" 3 45\n',
}


def cells(table):
    return {name: column.to_pylist() for name, column in table.columns.items()}


@pytest.mark.parametrize("name", FILES)
def test_an_ordinary_file_gives_the_clean_table(read, name):
    assert cells(read(FILES[name], name)) == COLUMNS


@pytest.mark.parametrize("text", ["£", "°C", "½ §§§", "Ã"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_short_file_keeps_its_letters(read, text, encoding):
    table = read(f"x\n{text}\n".encode(encoding))
    assert cells(table) == {"x": [text]}
    assert bool(table.notes) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_first_character_does_not_choose_the_encoding(read, encoding):
    for first in "#$%&(*+-./<=?@[_~1é€°£":
        table = read(f"{first}x,town\na,Köln\n".encode(encoding))
        assert cells(table) == {f"{first}x": ["a"], "town": ["Köln"]}


@pytest.mark.parametrize(
    "content",
    [
        "home town\nNew York\nSan Jose\n",
        "area\n3 m2\n4 m2\n5 m2\n",
        "#\n1\n2\n",
        "floor area\n49.27\n46.75\n20.49\n",
        "floor area\n49.27\nnot known\n46.75\n20.49\n",
    ],
)
def test_one_column_stays_one(read, content):
    name, *values = content.splitlines()
    assert cells(read(content)) == {name: values}


def test_names_may_start_like_a_comment(read):
    assert cells(read("#id,town\nx,Ely\n")) == {"#id": ["x"], "town": ["Ely"]}


@pytest.mark.parametrize("inner", ",;|")
def test_a_separator_within_quotes_does_not_rival_spaces(read, inner):
    table = read('"town" "area"\n' + "".join(f'"{i}" "Ely{inner} UK" {i}.5\n' for i in (1, 2, 3)))
    assert cells(table) == {"town": [f"Ely{inner} UK"] * 3, "area": ["1.5", "2.5", "3.5"]}


def test_inch_marks_do_not_hide_a_separator(read):
    table = read("pipe size,length\n" + '3" x 2 m,12" long\n' * 3)
    assert cells(table) == {"pipe size": ['3" x 2 m'] * 3, "length": ['12" long'] * 3}


def test_a_gap_between_single_spaces_keeps_its_place(read):
    assert cells(read("a b c\n1  3\n4 5 \n")) == {"a": ["1", "4"], "b": ["", "5"], "c": ["3", ""]}


def test_row_labels_are_no_column_and_are_written_back(read, tmp_path):
    table = read(",x\nfirst,1\n,\nsecond,2\n")
    assert list(table.columns) == ["x"]
    assert "only labels the rows" in table.notes[0]
    write_table(tmp_path / "out.csv", table, {"lower": np.array([0, 1])})
    assert (tmp_path / "out.csv").read_text() == ",x,lower\nfirst,1,0\nsecond,2,1\n"


@pytest.mark.parametrize("last", [6, 25, None])
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("separator", ",\t")
def test_stray_quotes_lose_no_row(read, separator, place, last):
    rows = [[f"{i}.5", "Ely"] for i in range(30)]
    for i, row in enumerate(rows):
        row.insert(place, {5: '"as seen', last: 'pipe 3"'}.get(i, "fine"))
    with pytest.raises(ValueError, match=r"row 7\b.*quote") as error:
        read("\n".join(map(separator.join, [["a", "b", "c"], *rows])))
    assert str(error.value).count("table.csv") == 1


@pytest.mark.parametrize(
    ("rest", "message"), [("", "a quote left open"), ('2,pipe 3"\n3,z\n', "row 1 opens a quote")]
)
def test_a_stray_quote_in_the_header_loses_no_row(read, rest, message):
    with pytest.raises(ValueError, match=message):
        read(f'a,"b\n1,x\n{rest}')


@pytest.mark.parametrize("name", ["area\n(m2)", "area, gross\n(m2)", "area\n(gross, in m2)"])
def test_a_name_may_hold_lines(read, name):
    assert cells(read(f'a,"{name}"\n1,2\n')) == {"a": ["1"], name: ["2"]}


@pytest.mark.parametrize("end", ["", "\n\n"])
def test_rows_that_are_all_short_are_not_called_absent(read, end):
    with pytest.raises(ValueError, match=r"row 2 \(and 1 more: 3\) does not have the table's 3"):
        read("a,b,c\n1\n2\n" + end)


def test_a_cell_may_hold_lines(read):
    assert len(read('a,b\n1,"High St, 12\nEly"\n2,"Low St, 3\nAyr"\n')) == 2
    assert read('a,b,c\n1,"two\nlines",3\n4,x,6\n').notes == []
    assert "if they are rows" in read('a,b\nx,"p\ny,q"\nz,r\n').notes[0]


def test_a_message_counts_and_lists_the_rows_without_escapes(read):
    with pytest.raises(ValueError, match=r"row 3 \(and 1 more: 5\) .* in 'x y z'"):
        read("a\tb\n1\t2\nx\ty\tz\n3\t4\n5\n6\t7\n8\t9\n")


def test_a_packed_file_is_refused_if_cut_or_too_large(read, monkeypatch):
    packed = gzip.compress(("a,b\n" + "1,2\n" * 999).encode())
    with pytest.raises(ValueError, match="it is damaged"):
        read(packed[:-12], "cut.csv.gz")
    monkeypatch.setattr(limits, "MOST_BYTES", 999)
    with pytest.raises(ValueError, match="unpacked, it is over the limit"):
        read(packed, "large.csv.gz")


def homes(rows, seed=0):
    rng = np.random.default_rng(seed)
    area, change = rng.uniform(1, 9, rows).round(2), rng.normal(size=rows).round(2)
    return pd.DataFrame({"town": "Ely", "area": area, "change": change, "year": 2024})


@pytest.mark.parametrize("rows", [8, 300, 3000])
@pytest.mark.parametrize(
    "layout",
    [
        "{head}{body}Summe,{0:.2f},{1:.2f},\n",
        "{head}{body}\n,{0:.1f},,\nSource: the till,,,\n",
        "{head}{body}All,{0:.2f},{1:.2f},2024\nMean,5,0,\n",
        "{head}合計,{0:.2f},{1:.2f},\n{body}",
        "{head}{body}Grand total,1,2,3\n",
    ],
)
def test_totals_are_known_by_their_sums(read, rows, layout):
    frame = homes(rows)
    head, body = frame.to_csv(index=False).split("\n", 1)
    table = read(layout.format(frame.area.sum(), frame.change.sum(), head=head + "\n", body=body))
    assert numbers(table, "area").tolist() == frame.area.tolist()
    assert "totals" in table.notes[0]


def test_chance_makes_no_row_of_totals(read):
    rng = np.random.default_rng(0)
    for rows in [2, 3, 4, 5, 8, 30] * 5:
        frame = pd.DataFrame(rng.poisson([0.2, 1, 3], (rows, 3)), columns=[*"abc"])
        assert len(read(frame.to_csv(index=False))) == rows
