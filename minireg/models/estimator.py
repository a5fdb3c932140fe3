"""What scikit-learn's tools ask of a model. They need no inheritance, only these."""

import inspect
from functools import cache
from typing import Any, TypeVar

Self = TypeVar("Self", bound="Estimator")
Request = bool | str | None


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""


class Estimator:
    _estimator_type = "classifier"
    _multiclass = True
    # What each method can take through scikit-learn's routing, and whether it asks for it.
    # None makes it an error to pass one without having said, as for scikit-learn's models.
    _requests: dict[str, dict[str, Request]] = {
        "fit": dict.fromkeys(["sample_weight", "trials", "validation", "feature_names"]),
        "score": {"sample_weight": None},
        "predict": {"threshold": None},
    }

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self: Self, **params: Any) -> Self:
        known = list(self._defaults())
        if unknown := ", ".join(repr(name) for name in params if name not in known):
            raise ValueError(f"There is no setting {unknown}: use one of {known}.")
        vars(self).update(params)
        return self

    def set_fit_request(self: Self, **requests: Request) -> Self:
        """Under metadata routing, `sample_weight=True` asks for that argument, False
        declines it, and a string asks for it by another name."""
        return self._request("fit", requests)

    def set_score_request(self: Self, **requests: Request) -> Self:
        return self._request("score", requests)

    def set_predict_request(self: Self, **requests: Request) -> Self:
        return self._request("predict", requests)

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest  # it is the caller

        routing = MetadataRequest(owner=type(self).__name__)
        for method, requests in self._requests.items():
            for name, request in requests.items():
                getattr(routing, method).add_request(param=name, alias=request)
        return routing

    def __sklearn_clone__(self: Self) -> Self:
        copy = with_settings(self)
        copy._requests = self._requests
        return copy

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

    def _request(self: Self, method: str, requests: dict[str, Request]) -> Self:
        known = self._requests[method]
        if unknown := ", ".join(repr(name) for name in requests if name not in known):
            raise TypeError(f"{method} takes no {unknown}: use one of {list(known)}.")
        self._requests = self._requests | {method: known | requests}  # clones share the old
        return self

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
