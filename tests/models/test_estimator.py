"""A model's settings, and what it tells scikit-learn of itself."""

import pytest

from minireg import LogisticRegression
from minireg.models.estimator import with_settings


def test_a_model_prints_the_settings_that_differ_either_way():
    assert repr(LogisticRegression(2, max_iter=1)) == "LogisticRegression(l2=2, max_iter=1)"


def test_scikit_learn_is_told_that_labels_are_needed():
    pytest.importorskip("sklearn", "1.6")
    assert LogisticRegression().__sklearn_tags__().target_tags.required


@pytest.mark.parametrize(
    "model, words",
    [(LogisticRegression, "not the class minireg"), (3, "not an instance of builtins.int")],
)
def test_a_class_is_told_from_an_instance_of_the_wrong_kind(model, words):
    with pytest.raises(ValueError, match=words):
        with_settings(model)
