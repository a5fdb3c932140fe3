"""A model's settings, and what it tells scikit-learn of itself."""

import pytest

from minireg import LogisticRegression


def test_a_model_prints_the_settings_that_differ_either_way():
    assert repr(LogisticRegression(2, max_iter=1)) == "LogisticRegression(l2=2, max_iter=1)"


def test_scikit_learn_is_told_that_labels_are_needed():
    pytest.importorskip("sklearn", "1.6")
    assert LogisticRegression().__sklearn_tags__().target_tags.required
