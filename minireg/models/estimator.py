"""What scikit-learn's tools ask of a model. They need no inheritance, only these."""

import inspect
from functools import cache
from typing import Any, TypeVar

Self = TypeVar("Self", bound="Estimator")


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class Estimator:
    _estimator_type = "classifier"
    _multiclass = True

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self: Self, **params: Any) -> Self:
        known = list(self._defaults())
        if unknown := [name for name in params if name not in known]:
            raise ValueError(f"There is no setting {unknown[0]!r}: use one of {known}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # it is the caller

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=self._multiclass),
        )

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        return {name: p.default for name, p in inspect.signature(cls).parameters.items()}


def with_settings(model: Self, **changes: Any) -> Self:
    """An unfitted copy."""
    if not isinstance(model, Estimator):
        raise ValueError(f"Pass a minireg model such as LogisticRegression(), not {model}.")
    return type(model)(**model.get_params() | changes)


def require_fit(model: Any) -> None:
    if not hasattr(model, "result_"):
        raise NotFittedError(f"{model!r} is not fitted yet: call fit(X, y) first.")
