"""Notes above the header, and columns that are lined up. No row may be lost to either."""

import os

import numpy as np
import pytest

from minireg.datasets import load_csv

pytestmark = pytest.mark.filterwarnings("error")

TABLES = [
    "size,mass,kind\n1.5,20,cat\n2.5,30,dog\n",
    "size,kind\n1.5,cat\n2.5,dog\n",
    "size;mass;kind\n1,5;20;cat\n2,5;30;dog\n",
    "size\tmass\tkind\n1.5\t20\tcat\n2.5\t30\tdog\n",
    "size  mass  age  legs  kind\n1.5  20  3  4  cat\n2.5  30  5  4  dog\n",
    ",size,kind\n0,1.5,cat\n1,2.5,dog\n",
]
NOTES = [
    "My pets\n",
    "Pets, 2024\n",
    '"Pets, by size; 2024"\n\n',
    "# counted at home, by me\n# twice\n",
    "Pets\nSource: the vet, the shop, the park, and the street\nYear 2024\n\n",
    "Weighed in kg, at noon\n" * 30,
]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("notes", NOTES, ids=range(len(NOTES)))
@pytest.mark.parametrize("target", [-1, "kind"])
def test_notes_above_the_header_change_nothing(load, notes, table, target):
    clean, data = load(table), load(notes + table, target)
    assert (data.X.tolist(), data.y.tolist()) == (clean.X.tolist(), ["cat", "dog"])
    assert data.feature_names == clean.feature_names


def test_a_spreadsheet_pads_its_notes_and_lines_still_count_from_the_top(load):
    text = "sep=,\nPets,,\nYear,2024,\n,,\n" + TABLES[0]
    assert load(text).X.tolist() == [[1.5, 20], [2.5, 30]]
    with pytest.raises(ValueError, match="line 8, column 2"):
        load(text + "1,2O,cat\n")


@pytest.mark.parametrize("title", ["Pets", "Pets, by colour"])
def test_a_title_may_stand_above_a_table_of_words(load, title):
    words = f"{title}\ncolour,kind\n" + "red,cat\ngrey,dog\n" * 5
    assert load(words, categorical=[0]).feature_names == ["colour=red (vs grey)"]


def test_the_name_of_a_column_finds_a_header_of_years_but_not_a_label(load):
    assert load("a, y\n1,y\n2,n\n", "y").y.tolist() == ["y", "n"]
    assert load("Pets\n2019,2020,kind\n5,6,cat\n", "kind").X.tolist() == [[5, 6]]


@pytest.mark.parametrize(
    "text",
    [
        "Pets\n1,2,cat\n3,4,dog\n",  # a title, or a header that lacks names
        "Pets, by size\n1,2,cat\n2,4,dog\n",
        "My pets\n1 2 cat\n2 4 dog\n",
        "id,a,b\n1,5,6,cat\n2,7,8,dog\n",
        "1,2\na,b,y\n3,4,dog\n5,6,cat\n",
        "1,2\n3,4,dog\n5,6,cat\n",
        "a,b,y\ncm,kg,name\n3,4,dog\n5,6,cat\n",
        "a,y\nl,cat\n3,dog\n5,cat\n",
        "Pets\nl,2,cat\n3,4,dog\n5,6,cat\n",
        "Pets\nl,cat\n3,dog\n5,cat\n",
        "a,y\nNA,NA,ant\n3.5,4,dog\n5,6,cat\n",
        "a,b\n1,2\n\nc,d,y\n3,4,dog\n5,6,cat\n",
        "Pets\n2019,2020,2021\n3,4,1\n5,6,0\n",
    ],
)
def test_a_row_that_may_be_data_or_the_header_is_never_skipped(load, text):
    with pytest.raises(ValueError, match="skip_rows"):
        load(text, drop_missing=True)


@pytest.mark.parametrize("row", [0, 3, 199])
def test_a_run_of_tabs_in_any_row_reads_as_numpy_reads_it(load, row):
    lines = [f"{k}.5\t{k % 7}\t2.61\t{k % 2}" for k in range(200)]
    lines[row] = lines[row].replace("\t", "\t\t", 1)
    data = load("\n".join(lines))
    assert np.array_equal(np.c_[data.X, data.y], np.loadtxt(lines))


def test_two_tabs_hold_a_missing_cell_where_that_makes_the_rows_equal(load):
    text = "a\tb\ty\n1\t\tbig cat\n3\t4\tbig dog\n"
    with pytest.warns(UserWarning, match="dropped 1 of 2"):
        assert load(text, drop_missing=True).y.tolist() == ["big dog"]
    with pytest.raises(ValueError, match="line 4, column 4: the row has 4 cells"):
        load(text + "5\t\t6\tant\n", drop_missing=True)


def test_a_tab_at_the_end_of_a_row_splits_no_label_at_its_space(load):
    data = load("size\tthe kind\n1\tbig cat\t\n2\told dog\n")
    assert data.y.tolist() == ["big cat", "old dog"]


def test_a_quoted_empty_cell_is_missing_in_a_table_of_one_column(load):
    with pytest.warns(UserWarning, match="dropped 1 of 3"):
        data = load('a\n1.5\n""\n \n3.0\n\n', None, drop_missing=True)
    assert data.X.tolist() == [[1.5], [3]]
    assert len(load('a,y\n1,p\n""\n"",""\n2,q\n').X) == 2


def test_spaces_inside_quotes_are_kept(load):
    assert load('a,y\n1,""" , x"\n2,"b" \n').y.tolist() == ['" , x', "b"]


def test_a_file_past_the_limit_is_refused_before_its_cells_are_read(load, monkeypatch):
    monkeypatch.setattr("minireg.datasets.csv_columns.MAX_ENTRIES", 199)
    with pytest.raises(ValueError, match="limit of 199 cells"):
        load("a,y\n2O,p\n" + "1,p\n" * 99)


@pytest.mark.parametrize("top", ["", "group\n", "my group\n"])
def test_one_column_of_phrases_is_not_split_at_its_spaces(load, top):
    text = top + "Group 1\nGroup 2\nGroup 1\n"
    data = load(text, None, categorical=[0])
    assert data.X.tolist() == load(text, None, like=data).X.tolist() == [[0], [1], [0]]


def test_words_beside_numbers_are_two_columns(load):
    data = load("kind size\ncat 1.5\ndog 2\n", None, categorical=[0])
    assert data.X.tolist() == [[0, 1.5], [1, 2]]


def test_a_last_space_starts_an_empty_cell_only_if_the_delimiter_is_stated(load):
    text = "a b y\n1 2 \n3 4 p\n"
    with pytest.warns(UserWarning, match="dropped 1 of 2"):
        assert load(text, delimiter=" ", drop_missing=True).X.tolist() == [[3, 4]]
    with pytest.raises(ValueError, match="line 2, column 3: the row has 2"):
        load(text, drop_missing=True)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="a pipe has no path here")
def test_a_pipe_reads_as_a_file_does():
    source, sink = os.pipe()
    with open(source), open(sink, "w") as pipe:
        pipe.write(NOTES[0] + TABLES[3])
        pipe.close()
        assert load_csv(f"/dev/fd/{source}").X.tolist() == [[1.5, 20], [2.5, 30]]
