"""Numbers as people write them, the order of levels, and columns of ids."""

import pickle

import pytest
from common import stored

from minireg import train_validation_test_split

pytestmark = pytest.mark.filterwarnings("error")


def column_of(cells, delimiter=","):
    return f"a{delimiter}y\n" + "".join(f'"{cell}"{delimiter}p\n' for cell in cells)


@pytest.mark.parametrize(
    "cells, delimiter, options, numbers",
    [
        (["1,200.5", "3"], ",", {}, [1200.5, 3]),
        (["1.200,5", "-2.000.000,25"], ";", {}, [1200.5, -2000000.25]),
        (["1\xa0200,5", "1\u202f200", "1 200"], ";", {}, [1200.5, 1200, 1200]),
        (["1'200.5"], ";", {}, [1200.5]),
        (["1,001", "950", "1,200,300"], ",", {}, [1001, 950, 1200300]),
        (["1,001"] * 99 + ["1,200.5", "2.125"], ",", {}, [1001] * 99 + [1200.5, 2.125]),
        (["1,200", "2.5"], ",", {"decimal": "."}, [1200, 2.5]),
        (["1.200"], ";", {"decimal": ","}, [1200]),
        (["True", "False", "TRUE", "false", "1"], ",", {}, [1, 0, 1, 0, 1]),
    ],
)
def test_a_number_that_leaves_no_doubt_is_read(load, cells, delimiter, options, numbers):
    assert load(column_of(cells, delimiter), **options).X.ravel().tolist() == numbers


@pytest.mark.parametrize(
    "cells, message",
    [
        (["1,200", "950"], "line 2.*thousands"),
        (["1.125", "2.5", "1,250"], "line 4.*thousands"),
        (["1,200.5", "1.200,5"], "line 3.*decimal mark"),
        (["12,00.5"], "not an ordinary"),
        (["1,200,30"], "not an ordinary"),
        (["2.5", "True"], "line 3.*not an ordinary"),
        (["True", "yes"], "line 3.*not an ordinary"),
    ],
)
def test_a_number_in_doubt_is_refused(load, cells, message):
    with pytest.raises(ValueError, match=message):
        load(column_of(cells))


def test_one_column_tells_the_decimal_mark_of_the_others_and_of_the_labels(load):
    with pytest.warns(UserWarning, match="dropped 1"):
        data = load("a;b;y\n;0,5;7\n1.200;0,5;2.000\n950;1;7\n", drop_missing=True)
    assert (data.X.tolist(), data.y.tolist()) == ([[1200, 0.5], [950, 1]], [2000, 7])


def test_a_first_row_of_such_values_is_no_header(load):
    assert load('True,"1,200.5",p\nFalse,3,q\n').X.tolist() == [[1, 1200.5], [0, 3]]


def test_true_and_false_stay_text_as_labels_and_levels(load):
    data = load("a,y\nTrue,False\nFalse,True\n", categorical="a")
    assert (data.feature_names, data.y[0]) == (["a=True (vs False)"], "False")


def test_labels_are_numbers_even_below_many_rows_that_have_none(load):
    with pytest.warns(UserWarning, match="dropped 99"):
        data = load("a,y\n" + "1,?\n" * 99 + "2,0\n3,1\n", drop_missing=True)
    assert data.y.tolist() == [0, 1]


def test_levels_that_are_numbers_sort_as_numbers(load):
    data = load(column_of([12, "none", 6, 24, -1.5]), categorical="a")
    assert data.feature_names == [f"a={level} (vs -1.5)" for level in (6, 12, 24, "none")]


def with_first(name, values):
    return f"{name},a,y\n" + "".join(f"{v},{k}.5,{k % 2}\n" for k, v in enumerate(values))


@pytest.mark.parametrize(
    "name, values",
    [
        *[(name, [1, 2, 3, 4]) for name in ["Id", "row.names", "S.No", "#", "RowNumber"]],
        ("index", [3, 0, 2, 1]),
        ("PassengerId", [892, 893, 894, 895]),
        ("user_id", [17, 351, 4004, 90210]),
        ("Unnamed: 0", [6, 3, 0, 4]),
        ("ID", [*range(20), 7]),
    ],
)
def test_a_first_column_of_ids_is_left_out_and_printing_says_so(load, name, values):
    data = load(with_first(name, values))
    assert data.feature_names == ["a"] and data.X.shape == (len(values), 1)
    assert f"{name!r} is left out" in repr(data) and "left out" in repr(data.rows([0]))
    assert load(with_first(name, values), features=[name, "a"]).X[:, 0].tolist() == values


@pytest.mark.parametrize(
    "name, values",
    [
        *[(name, [1, 2, 3, 4]) for name in ["day", "x", "paid", "ACID", "trial number"]],
        ("id", [1, 1, 2, 2]),
        ("id", [0.5, 1, 2, 3]),
        ("index", [57, 3, 120, 88]),
        ("user_id", [90210, 17, 4004, 351]),
        ("#" * 60 + "x", [1, 2, 3, 4]),
    ],
)
def test_other_first_columns_are_features(load, name, values):
    data = load(with_first(name, values))
    assert data.X[:, 0].tolist() == values and "left out" not in repr(data)


def test_ids_may_follow_row_names_or_be_given_another_part(load):
    text = ",Id,a,y\n0,1,5,p\n1,2,6,q\n"
    assert load(text).feature_names == ["a"]
    assert load(text, categorical="Id").feature_names == ["Id=2 (vs 1)", "a"]
    assert load("y,Id,a\np,1,5\nq,2,6\n", "y").feature_names == ["a"]
    assert load("Id,a\n1,5\n2,6\n", "Id").y.tolist() == [1, 2]
    with pytest.raises(ValueError, match="only the ids"):
        load("Id,y\n1,p\n2,q\n")


def test_a_second_file_follows_the_first_whatever_its_ids(load):
    whole = load(with_first("Id", range(1, 11)))
    for like in whole, *train_validation_test_split(whole):
        for text in "Id,a\n893,7\n892,8\n", "a\n7\n8\n", "5,7\n5,8\n":
            assert load(text, None, like=like).X.tolist() == [[7], [8]]
    repeated = load(with_first("Id", [1, 1, 2, 2]))
    assert load(with_first("Id", [1, 2]), like=repeated).feature_names == ["Id", "a"]


def test_a_stored_dataset_keeps_its_id_and_its_order_of_levels(load):
    old = stored("1a45670")[0]["decimal commas"][0]
    data = load("Id;dose;months;ill\n1;1,5;6;no\n2;2,5;12;yes\n3;0,5;24;no\n", like=old)
    assert data.feature_names == ["Id", "dose", "months=24 (vs 12)", "months=6 (vs 12)"]
    assert (data.X == old.X).all() and old.y_column is None


def test_a_dataset_knows_where_its_labels_came_from(load):
    data = pickle.loads(pickle.dumps(load("ill,a,rank\n0,5,1\n1,6,4\n").rows([0])))
    assert data.y_column == "column 3 ('rank')"
    assert load("0,5,1\n", 0).y_column == "column 1"
    assert load("0,5,1\n", None).y_column is None


def test_many_names_are_abbreviated(load):
    names = [f"gene{j}" for j in range(2000)]
    text = ",".join([*names, "y"]) + "\n" + "1," * 2000 + "p\n"
    data = load(text, features=[name.upper() for name in reversed(names)])
    assert load(text, like=data).feature_names == names[::-1]
    assert len(repr(data)) < 150 and repr(data).endswith("'gene0'] (2,000 in all)")
    with pytest.raises(ValueError) as error:
        load(text, "z")
    assert len(str(error.value)) < 500
