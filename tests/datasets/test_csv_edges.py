"""Each rule of the CSV reader, on both sides of its boundary."""

import numpy as np
import pytest

from minireg.datasets import Dataset, csv_columns, csv_dataset

pytestmark = pytest.mark.filterwarnings("error")


def short(value):
    return str(value)[:24]


@pytest.mark.parametrize(
    "text, options, column",
    [
        ("a\ty\n1.200\t0\n99\t1\n1000\t1\n5000\t0\n", {}, [1.2, 99, 1000, 5000]),
        ("a;y\n1,200;0\n7;1\n", {}, [1.2, 7]),
        ("a|y\n1.200|0\n7|1\n", {}, [1.2, 7]),
        ("a,y\n1.200,0\n950,1\n", {}, [1.2, 950]),
        ("a;y\n1,200;0\n950;1\n", {"decimal": ","}, [1.2, 950]),
        ("a;y\n1,200;0\n950;1\n0,5;1\n", {}, [1.2, 950, 0.5]),
        ("NA,b,y\n1,2,0\n", {}, [1]),
        ("0,1,2\n" + "5,7,2\n" * 4, {}, [0, 5, 5, 5, 5]),
        ("0,1,2\n5,7,2\n", {}, [0, 5]),
        ("0,1\n" + "5,1\n" * 6, {}, [0] + [5] * 6),
        ("3,1,2\n" + "5,7,2\n" * 6, {}, [3] + [5] * 6),
        ("3,ant\n" + "5,cat\n5,dog\n" * 3 + "5,cat\n", {}, [3] + [5] * 7),
        ("3,ant\n5,ant\n" + "5,cat\n" * 9, {}, [3] + [5] * 10),
        ("3,b\n5,1\n5,c\n", {"categorical": [1]}, [3, 5, 5]),
        ("5,6,2\n1,0,1\n0,1,0\n", {}, [5, 1, 0]),
        ("5,6,2\n1,0,1\n", {}, [5, 1]),
        ("5,6,2\n" + "1,0,1\n" * 3, {}, [5, 1, 1, 1]),
        ("5,6,3\n1,0,1\n0,1,0\n0,1,2\n", {}, [5, 1, 0, 0]),
        ("5,6,1\n1,0,1\n0,1,0\n0,1,0\n", {}, [5, 1, 0, 0]),
        ("1950,cat\n3,dog\n5,cat\n", {}, [1950, 3, 5]),
        ("1950,2001\n1961,2011\n", {}, [1950, 1961]),
        ("0,1\n1,0\n2,1\n3,1\n", {}, [0, 1, 2, 3]),
        ("0\n5\n10\n15\n", {"target": None}, [0, 5, 10, 15]),
        ("1,1\n2,5\n3,5\n4,6\n", {}, [1, 2, 3, 4]),
        ("44,36\n58,4\n57,5\n48,6\n", {}, [44, 58, 57, 48]),
        ("1,2\n1.5,2.5\n2.5,3.5\n3.5,4.5\n", {}, [1, 1.5, 2.5, 3.5]),
        ("lipid,y\n1,5,p\n2,6,q\n", {}, [5, 6]),
        ("2019,2020,y\n5,6,p\n", {"target": "Y"}, [5]),
        ("1,5 0\n2,5 1\n", {}, [1.5, 2.5]),
        ("a y\n1,200.5 0\n2,300.5 1\n", {}, [1200.5, 2300.5]),
        ("1,5 stars\n2,5 stars\n", {}, [1, 2]),
        ("1, 5, 0, \n2, 5, 1, \n", {}, [1, 2]),
        ("5,6\n1961,2011\n", {}, [5, 1961]),
        ("a,y\n1,0,\n2,1,\n", {}, [1, 2]),
        ("a,y\n1,0,\n2,1, \n3,1,\n", {"features": [-2]}, [1, 2, 3]),
        ('a,b,y\n"Rex",,5,p\n\n"Tom",1,6,q\n', {"features": ["b"]}, [5, 6]),
        ("a,b,y\n1,5,,p\n2,6,1,q\n", {"features": ["a"]}, [5, 6]),
        ("y,a,b\n1,p,5,0\n2,q,6,\n", {"features": ["a"], "target": "y"}, [5, 6]),
        ('a,y\n"Rex",u,p\n"Tom",v,q\n', {"categorical": "a"}, [0, 1]),
        ('a,y\n"a",5,p\n"b",6,q\n', {}, [5, 6]),
        ('"a"\n"7" 5\n"9" 6\n', {"target": None, "delimiter": " "}, [5, 6]),
        ("a,y\n" + "".join(f"{k + 1},{-k},p\n" for k in range(60)), {}, range(0, -60, -1)),
        ("2019,2020,y\n5,6,p\n", {"target": "y"}, [5]),
        ('a,note,y\n1,"x,y\nz",p\n', {"features": ["a"]}, [1]),
        ('a,b,note\n1,0,"x\ny"\n', {"features": ["a"], "target": "b"}, [1]),
    ],
    ids=short,
)
def test_an_unusual_but_clear_file_is_read_quietly(load, text, options, column):
    assert load(text, **options).X[:, 0].tolist() == list(column)


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("a;y\n1,5;0\n2.5;1\n", {}, "line 3.*decimal mark is ','"),
        ("a;y\n1.5;0\n2,5;1\n", {}, "line 3.*decimal mark is '.'"),
        ("a;y\n1,200;0\n100;1\n", {}, "line 2.*thousands"),
        ("a;y\n1,200;0\n-999;1\n", {}, "line 2.*thousands"),
        ("a;y\n1.200;0\n7;1\n", {}, "line 2.*thousands"),
        ("a,n,y\n1,-0.5,p\n", {"weight": "n"}, "0 or more"),
        ("a,a,y\n1,2,p\n", {"features": "a"}, "exactly one"),
        ("a,y\n1,p\n", {"target": 2}, "exactly one"),
        ("a,y\n1,p\n", {"target": 3}, "exactly one"),
        ("a,y\n1,p\n", {"target": -3}, "exactly one"),
        ("a,y\n1,p\n", {"decimal": ";"}, "decimal must be"),
        ("a,y\n1,p\n", {"delimiter": ", "}, "single character"),
        ("a,y\n1,p\n", {"target": "y", "header": False}, "exactly one"),
        ('"a","y"\n"1",5,0\n"2",6,1\n', {"header": False}, "line 1: .*fill it in"),
        ("a,y\nRex,1,p\nRex,2,q\nTom,3,p\n", {}, "line 1: .*fill it in"),
        ("a,y\nRex,1,1,p\nTom,2,2,q\n", {}, "line 1: .*fill it in"),
        ("a,y\nRex,u,v,p\nTom,v,u,q\n", {}, "line 1: .*fill it in"),
        ("5,1\n1,2,0\n3,4,1\n", {}, "line 1: .*fill it in"),
        ("Pets\n1,0\n3,1\n7,1\n", {}, "skip_rows=1"),
        ("Pets\n1,0\n2,1\n3,1\n", {}, "skip_rows=1"),
        ("a,y\n1,p\n", {"target": "kind"}, "target=None"),
        ("Pets\n1.5,0\n", {}, "skip_rows=1"),
        ("Pets\na,y,note\n1,p\n2,q\n", {}, "line 3, column 3: the row has 2"),
        ("Pets,,\n1,2,0\n", {"features": [0, 1]}, "skip_rows=1"),
        ("5,,\n1,2,0\n3,4,1\n", {}, "line 1, column 2.*missing"),
        ("0,1,2\n" + "5,7,2\n" * 5, {}, "header=True"),
        ("3,ant\n" + "5,cat\n5,dog\n" * 4, {}, "header=True"),
        ("NA,b,3\n1,2,0\n", {}, "column 2: 'b' looks like a name, but '3'"),
        ("a,b,3,4\n1,2,0,0\n", {}, "column 1: 'a' looks like a name, but '3'"),
        ("3,b\n5,1\n5,2\n5,c\n", {}, "column 2: 'b' looks like a name"),
        ("Na,3\n1,0\n2,1\n", {}, "line 1, column 1.*missing"),
        ("a,b,c,y\n1,2,3,p\n1,2,3,p\n4\n", {}, "line 4, column 2: the row has 1"),
        ("g,y\nu,0\nw,1\nv,1\n", {"categorical": {"g": ["u"]}}, r"line 4.*\['v', 'w'\]"),
    ],
    ids=short,
)
def test_an_unclear_file_is_refused_with_its_cause(load, text, options, message):
    with pytest.raises(ValueError, match=message):
        load(text, **options)


@pytest.mark.parametrize(
    "text",
    [
        "2019,2020\n5,7\n8,9\n",
        "2019\n5\n7\n8\n",
        "2021,2020,2019\n" + "15000,14000,12000\n9100,8200,4400\n" * 2,
        "2018,2019,2020\n" + "1200,1500,2100\n1900,2050,2600\n" * 2,
        "0,5,10,20\n" + "3,8,2,1\n1,4,9,0\n0,5,10,2\n" * 2,
        "2000,2001\n1989,2354.3\n1990,2379.7\n",
        "0\n2.5\n0.0\n1.5\n",
        "0,1\n0.3,1\n1.0,0\n0.7,1\n",
        "0,1\n34,1\n31,0\n40,1\n",
        "0,1,2\n5.1,3.5,0\n4.9,3.0,1\n4.7,3.2,1\n",
        "400,403,411\n" + "0.5,0.25,0.1\n0.4,0.3,0.2\n" * 6,
        "0,1,5\n7,0,1\n8,1,0\n9,1,0\n",
        "1990,2020,2005\n1500,2600,900\n3100,1800,2500\n",
        "400,410,420\n" + "0.5,0.25,1\n" * 5,
        "land,2019,2020\nPeru,5,7\nChad,8,9\n",
    ],
)
def test_a_first_row_of_numbers_that_may_be_names_needs_header(load, text):
    with pytest.raises(ValueError, match="line 1.*header=True"):
        load(text, None, features=[-1])
    assert len(load(text, None, features=[-1], header=True).X) == text.count("\n") - 1


def test_listed_levels_keep_their_order_and_may_be_absent(load):
    data = load("g,y\n3,0\n1,1\n", categorical={"g": [3, 2, 1]})
    assert data.feature_names == ["g=2 (vs 3)", "g=1 (vs 3)"]
    assert data.X.tolist() == [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    "label, kind", [(1, "i"), (2**53 - 1, "i"), (-(2**53), "f"), (2**60, "f"), (0.5, "f")]
)
def test_labels_are_integers_where_that_is_exact(load, label, kind):
    y = load(f"a,y\n1,{label}\n").y
    assert (y.tolist(), y.dtype.kind) == ([label], kind)


@pytest.mark.parametrize("module, entries", [(csv_columns, 8), (csv_dataset, 12)])
def test_a_file_past_the_limit_on_entries_is_refused(load, monkeypatch, module, entries):
    """Eight cells are read, and they make an X of four rows and three columns."""
    text = "g,y\nt,0\nu,1\nv,0\nw,1\n"
    monkeypatch.setattr(module, "MAX_ENTRIES", entries)
    assert load(text, categorical="g").X.shape == (4, 3)
    monkeypatch.setattr(module, "MAX_ENTRIES", entries - 1)
    with pytest.raises(ValueError, match=f"limit of {entries - 1} "):
        load(text, categorical="g")


def test_too_many_listed_levels_admit_no_more(load):
    with pytest.raises(ValueError, match="limit of 1,000"):
        load("g,y\nu,0\n", categorical={"g": list(range(1001))})


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("a,b\n1,2\n", {}, "Pass target by name"),
        (",a,b\n0,1,2\n", {}, "Pass target by name"),
        ("1,2,0,0\n", {}, "no header and 4 columns"),
        ("a,b,y\n1,2,0\n", {"features": ["b", "a"]}, "leave out features"),
        ("a,b,y\n1,2,0\n", {"features": ["a"]}, "leave out features"),
    ],
)
def test_like_refuses_to_guess(load, text, options, message):
    like = Dataset(np.zeros((1, 2)), [0], ["a", "b"], "by hand")
    with pytest.raises(ValueError, match=message):
        load(text, like=like, **options)


def test_like_without_labels_reads_none(load):
    data = load("1,2\n", like=Dataset(np.zeros((1, 2)), None, ["a", "b"], "by hand"))
    assert (data.X.tolist(), data.y) == ([[1, 2]], None)


def test_a_file_with_no_header_may_lack_the_target(load):
    like = load("a,y,b\n1,p,2\n", "y")
    assert load("3,4\n", None, like=like).X.tolist() == [[3, 4]]


@pytest.mark.parametrize(
    "names", ["Al Bo Cy", '"Al" Bo "Cy"', 'Al "Bo" "Cy"', "1 2 4", "0 1 2", "85 86 87"]
)
def test_row_names_that_may_be_data_are_refused(load, names):
    text = "a,y\n{},5,0\n{},6,1\n{},7,1\n".format(*names.split())
    with pytest.raises(ValueError, match="skip_rows=1.*start the header with a delimiter"):
        load(text)
    with pytest.raises(ValueError, match="header=True"):
        load(text, "y")
    for data in load("," + text), load(text, header=True):
        assert (data.X.tolist(), data.y.tolist()) == ([[5], [6], [7]], [0, 1, 1])


@pytest.mark.parametrize("weight, label", [("n", 3), (-1, 3), ("y", 4)])
def test_the_target_is_the_last_column_that_is_not_the_weight(load, weight, label):
    data = load("a,b,c,y,n\n1,2,0,3,4\n", weight=weight)
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 2, 0]], [label])
    assert load("n,y,c,b,a\n4,3,0,2,1\n", like=data).y.tolist() == [label]
