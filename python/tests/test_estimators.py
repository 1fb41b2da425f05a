import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from argus_lithos import Classifier, Regressor, _native, open_run

QUICK = {"generations": 10, "population": 100, "random_state": 1}


@parametrize_with_checks([Regressor(**QUICK), Classifier(**QUICK)])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [Regressor, Classifier])
def test_a_frames_names_are_checked(kind):
    check_dataframe_column_names_consistency(kind.__name__, kind(**QUICK))


def test_every_parameter_that_bears_on_a_fit_is_a_keyword():
    for_games_or_files = {"opponents", "past_champions", "autosave_frequency", "log_frequency"}
    assert set(_native.parameter_names()) - set(Regressor().get_params()) == for_games_or_files


def iris():
    data = load_iris(as_frame=True)
    return data.data, pd.Series(data.target_names[data.target], name="species")


def test_the_command_line_finds_the_same_champions(lithos, root):
    cubic = pd.read_csv(root / "examples/tables/polynomial.csv")
    diabetes = load_diabetes(as_frame=True)
    fits = {
        "iris": (Classifier, *iris()),
        "diabetes": (Regressor, diabetes.data, diabetes.target),
        "cubic": (Regressor, cubic.iloc[:, :-1], cubic.iloc[:, -1]),
    }
    for name, (kind, X, y) in fits.items():
        X.join(y).to_csv("t.csv", index=False)
        lithos(f"evolve --dir {name} --task table --cases t.csv --seed 7 --generations 15 -q")
        fitted = kind(random_state=7, generations=15, n_jobs=2).fit(X, y)
        assert fitted.genome_ == open_run(name).champion


def test_it_learns_in_a_pipeline_and_pickles():
    X, y = iris()
    pipeline = make_pipeline(StandardScaler(), Classifier(**QUICK))
    assert cross_val_score(pipeline, X, y, cv=KFold(3, shuffle=True, random_state=0)).mean() > 0.9
    again = pickle.loads(pickle.dumps(pipeline.fit(X, y)))
    assert (again.predict(X) == pipeline.predict(X)).all()
    assert again[-1].source_ == pipeline[-1].source_


def test_a_frame_may_hold_categories_booleans_and_gaps(load):
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "size": pd.array(random.integers(1, 9, 80), dtype="Int64"),
            "colour": pd.Categorical(random.choice(["red", "blue"], 80)),
            "is new": random.random(80) < 0.5,
            "y": random.random(80),
        }
    )
    y = X["size"] * 1.5 + 20 * (X["colour"] == "red") + X["y"]
    X.loc[3, ["size", "colour"]] = None
    fitted = Regressor(generations=30, random_state=1).fit(X, y)
    assert fitted.score(X, y) > 0.9
    predict = load(fitted.source_)
    rows = X.drop(3)
    assert [predict(*row) for row in rows.itertuples(index=False)] == list(fitted.predict(rows))


@pytest.mark.parametrize(
    "labels",
    [["NA", "no"], ["01", "1"], ["a", "a "], ["", "x"], [False, True], [-3.0, 7.0], [0, 2**60 + 1]]
    + [["True", "TRUE"], ["[1]", "[2]"], ["Total", "part"]],
)
def test_any_labels_come_back_as_they_went_in(labels):
    X = np.r_[0:20, 40:60].reshape(-1, 1) + 0.5
    y = np.repeat(labels, 20)
    predicted = Classifier(**QUICK).fit(X, y).predict(X)
    assert predicted.dtype == y.dtype and (predicted == y).all()


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"population": 1}, "Population is `1`"),
        ({"max_size": "many"}, "Max Size is `many`"),
        ({"max_memory": 2}, "Max Memory is 2"),
        ({"generations": 0}, "generations is 0"),
        ({"time_limit": -1}, "time_limit is -1"),
        ({"n_jobs": 0}, "n_jobs is 0"),
        ({"random_state": "a"}, "random_state is 'a'"),
        ({"model": "tree"}, "model is `tree`"),
    ],
)
def test_a_bad_keyword_is_named(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        Classifier(**keywords).fit(*iris())


def test_bad_data_is_named():
    X, y = iris()
    with pytest.raises(ValueError, match="X has 150 rows, but y has 149"):
        Classifier().fit(X, y[1:])
    with pytest.raises(ValueError, match="`when` holds a Timestamp"):
        Classifier().fit(X.assign(when=pd.Timestamp(0)), y)
    with pytest.raises(ValueError, match="NaN"):
        Regressor().fit(X, np.full(150, np.nan))
