"""What `record_tree` refuses, and what it says."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonpress import record_tree
from lessonpress.runtime.portable.mistakes import Mistake

ALL_X, ALL_Y = load_iris(return_X_y=True, as_frame=True)
X, Y = ALL_X[::2], ALL_Y[::2]
TREE = DecisionTreeClassifier(random_state=0).fit(X, Y)
BALANCED = DecisionTreeClassifier(class_weight={0: 1, 1: 2, 2: 3}).fit(X, Y)
FOREST = RandomForestClassifier(2, random_state=0).fit(X, Y)
STUMPS = RandomForestClassifier(2, max_depth=1, random_state=0).fit(X, Y)
TWO = (Y == 1).astype(int)
EVENED = DecisionTreeClassifier(max_depth=1, class_weight="balanced").fit(X.iloc[:, :1], TWO)
WEIGHTS = 1 + np.arange(75) % 4
WEIGHED = DecisionTreeRegressor(max_depth=1).fit(X, Y, sample_weight=WEIGHTS)
LINE = np.arange(20_001.0)[:, None]


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((DecisionTreeClassifier(), X, Y), {}, "is not fitted"),
        ((make_pipeline(StandardScaler(), DecisionTreeClassifier()), X, Y), {}, "is not fitted"),
        ((GridSearchCV(TREE, {}), X, Y), {}, "no fitted tree"),
        ((LinearRegression().fit(X, Y), X, Y), {}, "cannot draw a LinearRegression"),
        ((FOREST, X, Y), {}, "tree=0 to tree=1"),
        ((FOREST, X[:20], Y[:20]), {"tree": 0}, "are not those rows"),
        ((STUMPS, ALL_X, ALL_Y), {"tree": 0}, "forest was fitted on 75 rows, and these 150"),
        ((STUMPS, X[::-1], Y[::-1]), {"tree": 0}, "in the same order"),
        ((STUMPS.estimators_[0], ALL_X.to_numpy(), ALL_Y), {}, "pass the forest"),
        ((STUMPS.estimators_[0], X.to_numpy(), np.roll(Y, 1)), {}, "y is not the target"),
        ((WEIGHED, ALL_X, ALL_Y), {}, "fitted on 75 rows, and these 150"),
        ((WEIGHED, X, Y**2), {"sample_weight": WEIGHTS}, "y is not the target"),
        ((EVENED, X.iloc[:, :1], 1 - TWO), {}, "y is not the target"),
        ((TREE, X, Y), {"tree": 0}, "this is one tree"),
        ((TREE, ALL_X, ALL_Y), {}, "fitted on 75 rows, and these 150"),
        ((BALANCED, ALL_X, ALL_Y), {}, "fitted on 75 rows, and these 150"),
        ((TREE, ALL_X[1::2], ALL_Y[1::2]), {}, "not the rows that the tree was fitted on"),
        ((TREE, X, Y[::-1]), {}, "y is not the target"),
        ((BALANCED, X, Y[::-1]), {}, "y is not the target"),
        ((DecisionTreeRegressor().fit(X, Y), X, Y + 1), {}, "y is not the target"),
        ((TREE, X, Y[1:]), {}, "X has 75 rows, but y has 74"),
        ((TREE, X.iloc[:, :3], Y), {}, "cannot read these rows"),
        ((DecisionTreeRegressor().fit(X, X), X, X), {}, "predicts 4 targets"),
        ((DecisionTreeRegressor().fit(LINE, LINE), LINE, LINE), {}, "up to 20,000 leaves"),
        ((TREE, X, Y), {"labels": {"petal width": "Width"}}, "petal width (cm)"),
        ((TREE, X, Y), {"units": "cm"}, "units must be a dict"),
        ((TREE, X, Y), {"classes": {"0": "setosa"}}, "no such class"),
        ((TREE, X, Y), {"classes": ["a", "b"]}, "each of the tree's 3 classes"),
        ((TREE, X, Y), {"classes": ["a", "a", "b"]}, "the same name"),
        ((TREE, X, Y), {"wording": {"at_most": "{name}"}}, "cannot be filled in"),
    ],
)
def test_refusal(arguments, options, words):
    with pytest.raises(Mistake) as refusal:
        record_tree(None, *arguments, **options)
    assert words in f"{refusal.value.message} {refusal.value.hint}"


def test_rows_left_out_by_a_zero_weight_are_accepted_with_the_weights():
    weights = np.arange(150) % 2
    model = DecisionTreeClassifier().fit(ALL_X, ALL_Y, sample_weight=weights)
    root = record_tree(None, model, ALL_X, ALL_Y, sample_weight=weights)
    assert (root["n"], root["model"]["learned_from"]) == (150, 75)


@settings(max_examples=60)
@given(st.data())
def test_the_training_rows_are_accepted_however_they_were_weighted(data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    weights = pick(None, WEIGHTS / 1000, WEIGHTS - 1)
    options = {"max_depth": pick(1, None), "ccp_alpha": pick(0, 1), "random_state": pick(0, 1, 2)}
    options["class_weight"] = pick(None, "balanced", {0: 0, 1: 1, 2: 3})
    number = pick(None, 1)
    model = DecisionTreeClassifier(**options)
    if number:
        model = RandomForestClassifier(2, bootstrap=pick(True, False), **options)
    model.fit(X, Y, sample_weight=weights)
    assert record_tree(None, model, X, Y, tree=number, sample_weight=weights)["n"] == 75


def test_one_dict_of_labels_serves_trees_on_different_columns():
    labels = {name: name.upper() for name in X.columns}
    petals = X.iloc[:, 2:]
    model = DecisionTreeClassifier().fit(petals, Y)
    assert record_tree(None, model, petals, Y, labels=labels)["q"].startswith("PETAL")
