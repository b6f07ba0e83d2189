"""A Python function, or a scikit-learn estimator, as a step."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import InputError
from graphad._values import Value

_PORTS = ("graph", "features", "labels", "payments")


def _joined(features: list[Value]) -> Value:
    if len(features) == 1:
        return features[0]
    arrays = {
        "values": np.hstack([each["values"] for each in features]),
        "raw": np.hstack([each.get("raw", each["values"]) for each in features]),
        "columns": np.concatenate([each["columns"] for each in features]),
    }
    return Value("features", features[0].ids, arrays)


def _is_classifier(estimator: Any) -> bool:
    from sklearn.base import is_classifier

    return bool(is_classifier(estimator))


class Detector:
    """A step whose scores combine, rank and report like any other's. Higher is more suspicious.

    `scorer` is a function, or a scikit-learn or PyOD estimator. A function names what it needs
    among `graph`, `features`, `labels` and `payments`, and gets each as a `Value`; if its one
    parameter has another name, it gets the matrix of features. It returns one score for each row,
    in the order of their `ids`, with NaN for none.

    An estimator is cloned and fitted to the features, and a classifier to the labelled rows. The
    fitted one stays here as `estimator_`, and scores new data: a model's file never holds it.

    `reason` words the score, around `{value}` and `{typical}`, which is the median.
    """

    __module__ = "graphad"

    def __init__(self, scorer: Any, *, name: str | None = None, reason: str | None = None) -> None:
        self.scorer = scorer
        self.reason = reason
        own_name = getattr(scorer, "__name__", type(scorer).__name__)
        self.name = name or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", own_name).strip("<>_").lower()
        self._takes_matrix = False
        if hasattr(scorer, "fit"):
            self.name = name or f"my_{self.name}"  # graphad has an isolation_forest of its own.
            self._ports = ["features", "labels"] if _is_classifier(scorer) else ["features"]
        else:
            self._ports = self._ports_of(scorer)

    def _ports_of(self, function: Callable[..., Any]) -> list[str]:
        needed = [
            name
            for name, each in inspect.signature(function).parameters.items()
            if name in _PORTS
            or (
                each.default is each.empty
                and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            )
        ]
        if needed and set(needed) <= set(_PORTS):
            return needed
        if len(needed) != 1:
            raise TypeError(f"{self.name} must take a matrix, or some of {', '.join(_PORTS)}")
        self._takes_matrix = True
        return ["features"]

    def _manifest(self) -> str:
        inputs: dict[str, dict[str, Any]] = {port: {"type": port} for port in self._ports}
        if "features" in inputs:
            inputs["features"]["many"] = True
        if "payments" in inputs and "graph" in inputs:
            inputs["graph"]["rows"] = "accounts"
        return json.dumps(
            {
                "name": self.name,
                "version": "1.0",
                "summary": "A detector that is written in Python.",
                "inputs": inputs,
                "outputs": {"scores": {"type": "scores"}},
                "scores_new_data": True,
            }
        )

    def _run(self, inputs: Any, learning: bool, seed: int) -> _core.Value:
        given = {port: list(map(Value._of, inputs(port))) for port in self._ports}
        values = {port: _joined(each) if each else None for port, each in given.items()}
        rows = (given.get("payments") or next(each for each in given.values() if each))[0]
        if hasattr(self.scorer, "fit"):
            matrix = _joined(given["features"])["values"]
            scores = self._estimate(matrix, values.get("labels"), learning, seed)
        elif self._takes_matrix:
            scores = self.scorer(_joined(given["features"])["values"])
        else:
            scores = self.scorer(**values)
        return self._explained(np.asarray(scores, float), rows._value.rows())._value

    def _estimate(self, matrix: NDArray[Any], labels: Any, learning: bool, seed: int) -> Any:
        if learning:
            self.estimator_ = self._fitted(matrix, labels, seed)
        estimator = getattr(self, "estimator_", self.scorer)
        if "labels" in self._ports:
            if hasattr(estimator, "predict_proba"):
                return estimator.predict_proba(matrix)[:, 1]
            return estimator.decision_function(matrix)
        if hasattr(estimator, "decision_scores_"):  # PyOD, where higher is more unusual already.
            return estimator.decision_scores_ if learning else estimator.decision_function(matrix)
        if learning and hasattr(estimator, "negative_outlier_factor_"):
            return -estimator.negative_outlier_factor_  # A row is not its own neighbour here.
        for method in ("score_samples", "decision_function"):
            if hasattr(estimator, method):
                return -getattr(estimator, method)(matrix)
        raise TypeError(f"{self.name} has neither score_samples nor decision_function")

    def _fitted(self, matrix: NDArray[Any], labels: Any, seed: int) -> Any:
        from sklearn.base import clone

        estimator = clone(self.scorer)
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed % 2**32))
        if labels is None:
            return estimator.fit(matrix)
        known = labels["label"] >= 0
        is_bad = labels["label"][known] == labels.get("positive", [-1])[0]
        if is_bad.all() or not is_bad.any():
            message = f"{self.name} is a classifier, and needs labels of both bad and good rows"
            raise InputError(message, "needs_labels")
        return estimator.fit(matrix[known], is_bad)

    def _explained(self, scores: NDArray[Any], count: int) -> Value:
        if scores.shape != (count,) or np.isinf(scores).any():
            raise InputError(
                f"{self.name} must return {count} finite scores or NaN, one for each row; its "
                f"result has the shape {scores.shape} and {np.isinf(scores).sum()} infinite values",
                "bad_array",
            )
        scored = ~np.isnan(scores)
        typical = np.median(scores[scored]) if scored.any() else 0
        arrays = {
            "score": scores,
            "why.causes": [self.name],
            "why.cause": np.where(scores > typical, 0, -1),
            "why.share": scores > typical,
            "why.value": np.nan_to_num(scores),
            "why.typical": np.full(count, typical),
            "why.other": np.full(count, -1),
        }
        return Value("scores", 0, arrays | ({"why.phrases": [self.reason]} if self.reason else {}))

    def _steps(self) -> list[dict[str, Any]]:
        """Connects it to the input, and to the features of a graph or a collection."""
        others = {port: "input" for port in self._ports if port != "features"}
        if "features" not in self._ports:
            return [{"use": self.name, "from": others}]
        made = f"{self.name}_features"

        def reading(features: list[str], **conditions: Any) -> dict[str, Any]:
            return {"use": self.name, "from": others | {"features": features}, **conditions}

        return [
            {"use": "account_features", "as": made, "if": "graph", "from": {"graph": "input"}},
            {"use": "shape_features", "as": made, "if": "subgraphs"},
            reading([made, "input"], **{"if": ["graph", "features"]}),
            reading([made], **{"if": "graph", "unless": "features"}),
            reading([made], **{"if": "subgraphs"}),
            reading(["input"], unless=["graph", "subgraphs"]),
        ]


def detector_of(given: Any) -> Detector:
    return given if isinstance(given, Detector) else Detector(given)


def preset_with(added: Sequence[Detector], base: str | Detector) -> dict[str, Any]:
    """A preset or one detector, and further detectors whose scores are added to its."""
    if isinstance(base, Detector):
        steps, first = base._steps(), base.name
    else:
        steps, first = [{"include": base}], re.sub(r".*/|\.json$", "", base)
    for detector in added:
        steps += detector._steps()
    if added:
        scores = [first, *(detector.name for detector in added)]
        steps.append({"use": "combine_scores", "as": "with_added", "from": {"scores": scores}})
    return {"steps": steps}
