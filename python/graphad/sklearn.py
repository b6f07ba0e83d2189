"""graphad as a scikit-learn outlier detector."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

import graphad

__all__ = ["OutlierDetector"]


class OutlierDetector(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns what the rows of a numeric table look like, as `graphad fit --table` does.

    As everywhere in scikit-learn, lower scores are more unusual: `score_samples` is the negative of
    graphad's score.

    Parameters
    ----------
    method : one detector, such as "isolation_forest"; by default the preset for a table.
    parameters : values by "STEP.PARAMETER", as for `--set`.
    contamination : the share of the training rows that `predict` calls outliers.
    random_state : the seed.
    n_jobs : the number of threads; by default all. Results do not depend on it.

    Attributes
    ----------
    model_ : the `graphad.Model`, which gives reasons too and can be saved.
    offset_ : what `decision_function` takes from `score_samples`.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        parameters: Mapping[str, Any] | None = None,
        contamination: float = 0.1,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.parameters = parameters
        self.contamination = contamination
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: object = None) -> "OutlierDetector":
        if not 0 < self.contamination <= 0.5:
            raise ValueError(f"contamination must be in (0, 0.5], not {self.contamination}")
        table = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        self.model_ = graphad.fit(
            table=table, method=self.method, set=self.parameters, seed=seed, threads=self.n_jobs
        )
        self.offset_ = float(np.quantile(self._scores(table), self.contamination))
        return self

    def score_samples(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self._scores(validate_data(self, X, dtype=np.float64, reset=False))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> NDArray[np.int64]:
        """-1 for an outlier, and 1 otherwise."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _scores(self, table: NDArray[np.float64]) -> NDArray[np.float64]:
        return -self.model_.score(table=table, threads=self.n_jobs).scores
