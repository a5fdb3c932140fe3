import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minireg.datasets import load_csv

CLEAN = "size,mass,kind\n1.5,20,cat\n2.25,-3,dog\n4,1e3,cat\n"
X, Y = [[1.5, 20], [2.25, -3], [4, 1000]], ["cat", "dog", "cat"]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "pets.csv"

    def load(text, *arguments, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_csv(path, *arguments, **options)

    return load


@pytest.mark.parametrize(
    "text, options",
    [
        (CLEAN, {}),
        (CLEAN.rstrip(), {"target": "KIND"}),
        (CLEAN, {"target": 2, "features": ["size", 1]}),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace("1.5,20", '"1.5", "20"'), {}),
        ("\n" + CLEAN.replace("\n", "\n,,\n \n"), {}),
        (CLEAN.replace(",", " , "), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", ";"), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {}),
        (CLEAN.replace(",", "\t").replace(".", ","), {}),
        (CLEAN.replace(",", " "), {"delimiter": " "}),
        ("My pets\n" + CLEAN, {"skip_rows": 1}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.replace("3,cat", "3,Cat"), {"ignore_case": True}),
    ],
)
def test_as_the_clean_file(load, text, options):
    data = load(text, **options)
    assert (data.X.tolist(), data.y.tolist(), data.feature_names) == (
        X,
        Y,
        ["size", "mass"],
    )


def test_no_header_and_one_row(load):
    assert load(CLEAN.split("\n", 1)[1]).X.tolist() == X
    assert load("1,2,0\n").X.shape == load("a,b,c\n1,2,0\n").X.shape == (1, 2)
    assert load("1;2,5;1\n3;4,5;0\n").y.tolist() == [1, 0]


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    st.sampled_from(['say "a"', "b, c", "d;e", "é"]),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_comes_back(load, numbers, label, delimiter, quoting):
    text, mark = io.StringIO(), "," if delimiter == ";" else "."
    rows = [[repr(number).replace(".", mark), label] for number in numbers]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([["x", "y"], *rows])
    data = load(text.getvalue())
    assert data.X.ravel().tolist() == numbers and set(data.y) == {label}


def test_categories_become_indicators_against_a_stated_baseline(load):
    data = load(CLEAN + "5,0,ant\n", "mass", categorical=["kind"])
    assert data.feature_names == ["size", "kind=cat (vs ant)", "kind=dog (vs ant)"]
    assert data.X[:, 1:].tolist() == [[1, 0], [0, 1], [1, 0], [0, 0]]
    assert (
        load(CLEAN, 1, categorical={"kind": "dog"}).feature_names[1] == "kind=cat (vs dog)"
    )


def test_a_number_is_one_level_however_it_is_written(load):
    data = load("grade,y\n1,0\n1.0,1.0\n2,1\n", categorical=["grade"])
    assert (data.X.tolist(), data.y.tolist()) == ([[0], [0], [1]], [0, 1, 1])


def test_rows_are_dropped_on_request_and_counted(load):
    with pytest.warns(UserWarning, match="dropped 2 of 5 rows"):
        data = load(CLEAN + "NA,1,ant\n1,2,\n", drop_missing=True)
    assert (data.X.tolist(), data.y.tolist(), data.n_dropped) == (X, Y, 2)
    assert len(load(CLEAN + "1,,cat\n", features=["size"]).y) == 4  # an unused column


@pytest.mark.parametrize(
    "text, options, message",
    [
        (CLEAN + "1,cat\n", {}, "line 5, column 3: the row has 2"),
        (CLEAN + "1,5,2,cat\n", {}, "line 5, column 4"),
        (CLEAN + "\n1,,cat\n", {}, r"line 6, column 2 \('mass'\).*drop_missing"),
        (CLEAN + "NA,1,cat\n", {}, "line 5, column 1.*missing"),
        (CLEAN + "1,2O,cat\n", {}, "line 5, column 2.*'2O'"),
        (CLEAN + ",2O,cat\n", {"drop_missing": True}, "line 5, column 2.*'2O'"),
        (CLEAN + "inf,1,cat\n", {}, "'inf' is not a plain"),
        (CLEAN + "1_0,1,cat\n", {}, "'1_0' is not a plain"),
        (CLEAN + '"1,5",1,cat\n', {}, "line 5.*decimal mark"),
        (CLEAN + '1,1,"cat\n2,2,dog\n', {}, "line 5.*quote"),
        (CLEAN + "1,1,dog.\n", {}, "line 5.*ignore_case"),
        (CLEAN + "1,1,Cat\n", {}, "line 5.*ignore_case"),
        (CLEAN, {"target": "size"}, "line 2, column 3.*categorical"),
        (CLEAN, {"target": "colour"}, "'colour' does not pick out"),
        (CLEAN, {"target": 1, "categorical": {"kind": "eel"}}, "no baseline 'eel'"),
        (CLEAN, {"features": ["kind"]}, "not the target"),
        ("1.5,2O,1\n2,3,0\n3,4,1\n", {}, "line 1, column 2"),
        ("a,b\n1,0\n2,1\n3,l\n", {}, "line 4, column 2.*'l'"),
        ('a,b\n"1,200",0\n"3,400",1\n', {}, "thousands"),
        ("2019,2020,kind\n" + "5,7,cat\n" * 6, {}, "header=True"),
        ("400,450.5,kind\n" + "5,7,cat\n5,8,dog\n" * 6, {}, "header=True"),
        ("a;b\n1,200;0\n950;1\n", {}, "thousands"),
        ("a\tb\n950\t0\n1.200\t1\n", {}, "thousands"),
        ("Pets, 2024\nsize,kind\n1,cat\n2,dog\n", {}, "skip_rows=1"),
        ("a,b\n1.5,0\n-999.0,1\n", {"missing": [-999]}, "line 3.*missing"),
        ("0,1,2\n" + "5,7,1\n" * 6, {}, "header=True"),
        (",a,b\n1,5,0\n2,6,1\n", {}, "row numbers"),
        ("My pets\n" + CLEAN, {}, "skip_rows=1"),
        ("My pets,,\n\n" + CLEAN, {"target": "kind"}, "skip_rows=2"),
        (CLEAN.replace("cat", "café").encode("cp1252"), {}, "encoding="),
        (CLEAN.encode("utf-16"), {}, "encoding="),
        (CLEAN.replace(",", " "), {}, "delimiter="),
        ("", {}, "no rows"),
        ("a,b\n", {}, "no data rows"),
        ("a,b\n" + "".join(f"1,id{k}\n" for k in range(1001)), {}, "limit"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_placed_and_its_remedy_named(load, text, options, message):
    with pytest.raises(ValueError, match="pets.csv.*" + message):
        load(text, **options)


def test_a_typo_far_down_is_still_an_error(load):
    rows = [f"{k},{k % 2}" for k in range(500)]
    assert np.array_equal(load("\n".join(rows)).X.ravel(), range(500))
    with pytest.raises(ValueError, match="line 501, column 1"):
        load("\n".join([*rows, "5OO,1"]))
