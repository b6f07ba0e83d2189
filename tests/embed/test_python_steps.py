"""Python's own detectors, and the graph layer."""

import pickle
import sys
from pathlib import Path

import graphad
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from graphad.graph import LaplacianSolver, harmonic_function, knn_adjacency, laplacian_matrix
from outside import ROOT, run
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import LocalOutlierFactor

pytestmark = pytest.mark.filterwarnings("ignore::graphad.DataWarning")
POINTS = np.random.default_rng(0).normal(size=(200, 3))


def size(matrix):
    return np.linalg.norm(matrix, axis=1)


def test_the_example_lifts_an_account_that_pays_at_night(example):
    payments = pd.read_csv(example / "payments.csv")
    payments["timestamp"] += np.where(payments.timestamp % 86400 < 5 * 3600, 5 * 3600, 0)
    before = graphad.detect(payments).to_pandas().set_index("id")
    often = payments.source.value_counts().loc[lambda count: count >= 6].index
    owl = before.loc[often, "rank"].idxmax()
    payments.loc[payments.source == owl, "timestamp"] -= payments.timestamp % 86400 - 3600
    payments.to_csv("payments.csv", index=False)
    run(sys.executable, ROOT / "examples/night_payments.py", "payments.csv")

    script = (ROOT / "examples/night_payments.py").read_text()
    exec(script[: script.index("print(")], names := {})
    plain, added = (
        graphad.detect(payments, add=add).to_pandas().set_index("id").loc[owl]
        for add in (None, names["detector"])
    )
    assert added["rank"] < plain["rank"] / 2
    assert f"paid {(payments.source == owl).sum()} times at night (typical: 0)" in added["reason"]


def test_a_function_is_a_method_and_a_step():
    alone = graphad.detect(POINTS, method=size)
    assert np.array_equal(alone.scores, size(POINTS))
    assert alone.to_dict()["reason"][0].startswith("size is ")

    def first(features):
        return features.to_pandas()["x0"]

    steps = [{"use": first}, {"use": "combine_scores"}]
    assert graphad.run({"steps": steps}, POINTS).scores.argmax() == POINTS[:, 0].argmax()


def test_estimators_score_as_they_do_alone():
    forest = IsolationForest(n_estimators=20, random_state=3)
    scores = graphad.detect(POINTS, method=forest).scores
    assert np.array_equal(scores, -forest.fit(POINTS).score_samples(POINTS))
    scores = graphad.detect(POINTS, method=LocalOutlierFactor()).scores
    assert np.array_equal(scores, -LocalOutlierFactor().fit(POINTS).negative_outlier_factor_)

    is_bad = POINTS[:80, 0] > 1
    result = graphad.detect(POINTS, labels=[*is_bad, *[None] * 120], method=LogisticRegression())
    expected = LogisticRegression().fit(POINTS[:80], is_bad).predict_proba(POINTS)[:, 1]
    assert result.scores == pytest.approx(expected)


def test_an_estimator_gets_the_features_of_a_graph_and_the_runs_seed(example):
    first, second = (
        graphad.detect(example / "payments.csv", add=IsolationForest(n_estimators=10))
        for _ in range(2)
    )
    assert np.array_equal(first.scores, second.scores)
    assert not np.array_equal(first.scores, graphad.detect(example / "payments.csv").scores)


def test_a_model_file_holds_no_code():
    detector = graphad.Detector(IsolationForest(n_estimators=20), name="forest")
    model = graphad.fit(POINTS, add=detector)
    expected = model.score(2 * POINTS[:9]).scores
    model.save("model.gad")
    assert b"sklearn" not in Path("model.gad").read_bytes()
    with pytest.raises(graphad.InputError, match="forest"):
        graphad.Model.load("model.gad")
    loaded = graphad.Model.load("model.gad", plugin=pickle.loads(pickle.dumps(detector)))

    graphad.fit(POINTS + 5, add=detector)
    for each in (model, loaded, pickle.loads(pickle.dumps(model))):
        assert np.array_equal(each.score(2 * POINTS[:9]).scores, expected)


def test_a_detectors_mistakes_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        graphad.detect(POINTS, add=lambda matrix: 1 / 0)
    with pytest.raises(graphad.InputError, match="must return 200 finite scores"):
        graphad.detect(POINTS, add=lambda matrix: matrix)
    with pytest.raises(TypeError, match="must take a matrix"):
        graphad.Detector(lambda rows, columns: rows)


def test_the_example_of_the_solver():
    printed = run(sys.executable, ROOT / "examples/solve_laplacian.py").stdout
    assert float(printed.split()[-1]) < 1e-6


@pytest.mark.parametrize("solver", ["cholesky", "iterative"])
def test_the_graph_layer_against_dense_algebra(solver):
    weights = knn_adjacency(POINTS, 4).toarray()
    nearest = np.linalg.norm(POINTS[:, None] - POINTS, axis=2).argsort()[:, 1:5]
    assert weights[np.arange(200)[:, None], nearest].all()
    degrees = weights.sum(axis=1)
    laplacian = np.diag(degrees) - weights
    assert laplacian_matrix(scipy.sparse.coo_matrix(weights)).toarray() == pytest.approx(laplacian)
    walk = laplacian_matrix(weights, "random_walk").toarray()
    assert walk == pytest.approx(laplacian / degrees[:, None])

    solution = LaplacianSolver(laplacian, solver=solver).solve(POINTS[:, 0])
    expected = np.linalg.pinv(laplacian, 1e-12) @ POINTS[:, 0]
    assert np.abs(solution - expected).max() < 1e-6 * np.abs(expected).max()

    labels = np.where(np.arange(200) < 30, POINTS[:, 0] > 0, -1)
    spread = harmonic_function(weights, labels, label_weight=2.5, gamma=0.125, solver=solver)
    system = laplacian + np.diag(0.125 + 2.5 * (labels >= 0))
    expected = np.linalg.solve(system, 2.5 * (labels[:, None] == [0, 1]))
    assert spread == pytest.approx(expected, abs=1e-6)


def test_the_graph_layer_refuses_mistakes():
    for mistake in (
        lambda: laplacian_matrix(np.ones((2, 3))),
        lambda: laplacian_matrix(np.triu(np.ones((3, 3)))),
        lambda: laplacian_matrix(np.ones((2, 2)), "normalized"),
        lambda: LaplacianSolver(np.eye(3)).solve(np.ones(4)),
        lambda: harmonic_function(np.ones((2, 2)), [0.5, np.nan]),
    ):
        with pytest.raises(graphad.InputError):
            mistake()
