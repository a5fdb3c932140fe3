"""A second file, read into the columns of the first."""

import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from minireg import LogisticRegression, datasets, train_validation_test_split
from minireg.datasets import Dataset

pytestmark = pytest.mark.filterwarnings("error")

FIRST = "id,late,mode,km\n1,yes,bus,3\n2,no,car,8\n3,no,tram,2\n4,yes,car,9\n5,no,bus,1\n"
NAMES = ["km", "mode=bus (vs car)", "mode=tram (vs car)"]
X = [[4, 0, 1], [6, 0, 0]]


@pytest.fixture
def train(load):
    return load(FIRST, "late", features=["km"], categorical={"mode": "car"})


@pytest.mark.parametrize(
    "text, options, y",
    [
        ("id,late,mode,km\n1,no,tram,4\n2,yes,car,6\n", {}, ["no", "yes"]),
        ("KM;Mode;Late;note\n4;tram;no;\n6,0;car;yes;x\n", {}, ["no", "yes"]),
        ("1,no,tram,4\n2,yes,car,6\n", {}, ["no", "yes"]),
        ("mode,km\ntram,4\ncar,6\n", {"target": None}, None),
        ("1,tram,4\n2,car,6\n", {"target": None}, None),
        ("late,mode,km\n,tram,4\n?,car,6\n", {"target": None}, None),
        ("delayed,mode,km\nno,tram,4\nvery,car,6\n", {"target": 0}, ["no", "very"]),
        ("late,mode,km\nNO,Tram,4\nyes,car,6\n", {"ignore_case": True}, ["no", "yes"]),
        ("late,mode,km\nno,tram,4\nno,car,6\n", {"categorical": ["mode"]}, ["no", "no"]),
    ],
)
def test_the_columns_are_the_first_files(load, train, text, options, y):
    data = load(text, like=train, **options)
    assert (data.feature_names, data.X.tolist()) == (NAMES, X)
    assert (data.y if y is None else data.y.tolist()) == y


def test_parts_copies_and_datasets_without_a_recipe_serve_too(load, train):
    for like in [
        *train_validation_test_split(train, 0.4, 0),
        load(FIRST, like=train),
        pickle.loads(pickle.dumps(train)),
        Dataset(train.X, train.y, NAMES, "by hand"),
    ]:
        data = load("late,mode,km\nno,tram,4\nyes,car,6\n", like=like)
        assert (data.X.tolist(), data.y.tolist()) == (X, ["no", "yes"])


def test_the_baseline_may_be_absent(load, train):
    assert load("mode,km\nbus,1\n", None, like=train).X.tolist() == [[1, 1, 0]]


def test_bundled_sets_serve_too(load):
    birds = datasets.load_penguins()
    with pytest.warns(UserWarning, match="dropped 2"):
        again = datasets.load_csv(datasets.PENGUINS_CSV, like=birds, drop_missing=True)
    assert (again.X == birds.X).all() and (again.y == birds.y).all()
    for text in "45,85,1\n", "exam 2,in,exam 1\n85,1,45\n":
        exams = load(text, like=datasets.load_admissions())
        assert (exams.X.tolist(), exams.y.tolist()) == ([[45, 85]], [1])


@pytest.mark.parametrize(
    "labels, cell, expected",
    [
        (["1", "2a"], "1", "1"),
        ([1, 2], "2.0", 2),
        ([0.5, 2], "0.5", 0.5),
    ],
)
def test_labels_have_the_first_files_type(load, labels, cell, expected):
    like = Dataset([[0]] * len(labels), labels, ["a"], "by hand")
    (label,) = load(f"a,y\n1,{cell}\n", like=like).y.tolist()
    assert label == expected and type(label) is type(expected)


def test_weights_codes_and_letter_case_are_inherited(load):
    options = {"weight": "n", "missing": {"a": [0]}, "ignore_case": True}
    train = load("a,n,g,y\n1,5,u,p\n2,6,V,q\n", categorical=["g"], **options)
    data = load("y,g,n,a\nQ,v,7,3\nP,U,0,4\n", like=train)
    assert data.X.tolist() == [[3, 0], [4, 1]] and data.y.tolist() == ["q", "p"]
    assert data.sample_weight.tolist() == [7, 0]
    assert load("a,g,y\n1,u,p\n", like=train).sample_weight is None
    with pytest.raises(ValueError, match="line 2, column 1.*missing"):
        load("A,g,y\n0,u,p\n", like=train)
    assert load("a,g,y\n0,u,p\n", like=train, missing={"a": []}).X.tolist() == [[0, 1]]


def test_a_level_counts_only_in_rows_that_are_kept(load):
    text = "a,g,y\n1,u,p\n,w,p\n2,u,q\n"
    with pytest.warns(UserWarning, match="dropped 1"):
        train = load(text, categorical=["g"], drop_missing=True)
        assert load(text, like=train, drop_missing=True).X.tolist() == [[1], [2]]
    with pytest.raises(ValueError, match=r"not \['w'\]"):
        load("a,g,y\n1,w,p\n", like=train)


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("late,mode,km\nno,car,1\nno,walk,2\n", {}, r"line 3, column 2.*not \['walk'\]"),
        ("late,mode,km\nno,Car,1\n", {}, "ignore_case"),
        ("mode,km\ncar,1\n", {}, "'late'.*target=None"),
        ("late,mode\nno,car\n", {}, "'km' does not pick out"),
        ("car,1\nbus,2\n", {"target": None}, "no header and 2 columns"),
        (FIRST, {"features": ["id"]}, "leave out features"),
    ],
)
def test_what_cannot_be_matched_is_named(load, train, text, options, message):
    with pytest.raises(ValueError, match=message):
        load(text, like=train, **options)


def test_like_must_say_enough(load, train):
    with pytest.raises(ValueError, match="must be a Dataset"):
        load(FIRST, like=train.X)
    with pytest.raises(ValueError, match="Pass target by name"):
        load(FIRST, like=replace(train, recipe=None))


def test_a_model_takes_the_second_file_only_when_it_is_read_alike(load, train):
    model, text = LogisticRegression(l2=1).fit(train), "km,mode,late\n4,tram,no\n6,car,no\n"
    assert (model.predict_proba(load(text, like=train)) == model.predict_proba(X)).all()
    with pytest.raises(ValueError, match="like"):
        model.predict(load(text, categorical=["mode"]))


def test_an_accent_is_one_level_however_unicode_spells_it(load):
    train = load("mode,y\nbus,0\nv\u00e9lo,1\n", categorical=["mode"])
    assert load("mode,y\nve\u0301lo,1\n", like=train).X.tolist() == [[1]]


def test_a_dataset_pickled_by_release_0_1_0_serves_too():
    stored = Path(__file__).parents[1] / "stored" / "objects-0.1.0.pickle"
    old = pickle.loads(stored.read_bytes())[0]["penguins"][0]
    with pytest.warns(UserWarning, match="dropped"):
        again = datasets.load_csv(datasets.PENGUINS_CSV, like=old, drop_missing=True)
    assert (again.X == old.X).all() and (again.y == old.y).all()
    assert old.rows([1]).sample_weight is None
