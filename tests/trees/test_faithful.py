"""Random data through random pipelines: the printed questions always lead where the model does."""

import json
import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import preprocessing as pre
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier
from trees.by_hand import follow, nodes, same_groups

from lessonpress import record_tree

NUMBERS, WORDS = ["Whole", "Tenths", "Fine", "Single"], ["Colour", "Floor"]


def random_rows(random, gaps):
    n = random.choice([12, 60, 200])
    rows = pd.DataFrame(
        {
            "Whole": random.randint(-5, random.choice([8, 50_000]), n),
            "Tenths": random.normal(3, 4, n).round(random.choice([1, 2])),
            "Fine": random.normal(random.choice([0, 50]), 1, n) * 10.0 ** random.randint(-4, 7),
            "Single": random.rand(n).round(2).astype("float32"),
            "Colour": pd.Series(random.choice(["red", "green", "blue", "teal"], n), dtype=object),
            "Floor": random.choice([1, 2, 5], n),
            "Member": random.rand(n) < 0.4,
        }
    )
    for column in ("Whole", "Fine", "Colour") if gaps else ():
        rows[column] = rows[column].mask((random.rand(n) < 0.2) & (rows.index > 3))
    return rows


def random_steps(random):
    def any_of(*steps):
        return steps[random.randint(len(steps))]

    numbers = make_pipeline(
        any_of(
            "passthrough",
            SimpleImputer(add_indicator=random.rand() < 0.5),
            SimpleImputer(strategy="median"),
            SimpleImputer(strategy="constant", fill_value=any_of(0, -999)),
        ),
        any_of(
            pre.StandardScaler(),
            pre.MinMaxScaler(),
            pre.RobustScaler(),
            pre.MaxAbsScaler(),
            pre.QuantileTransformer(n_quantiles=10),
            pre.FunctionTransformer(lambda x: -np.arcsinh(x)),
        ),
    )
    words = any_of(
        pre.OneHotEncoder(sparse_output=False, drop=any_of(None, "first")),
        pre.OneHotEncoder(sparse_output=False, handle_unknown="ignore", max_categories=3),
        pre.OrdinalEncoder(),
    )
    return make_column_transformer((numbers, NUMBERS), (words, WORDS), remainder="passthrough")


@pytest.mark.parametrize("seed", range(int(os.environ.get("TREE_SEEDS", "40"))))
def test_questions_lead_to_the_models_leaf(seed):
    random = np.random.RandomState(seed)
    gaps = random.rand() < 0.5
    rows = random_rows(random, gaps)
    kinds = [DecisionTreeClassifier, DecisionTreeRegressor] + [ExtraTreeClassifier] * (not gaps)
    tree = kinds[random.randint(len(kinds))](random_state=seed, max_depth=random.choice([3, 30]))
    y = random.randint(random.choice([2, 4]), size=len(rows))
    weights = random.rand(len(rows)) + 0.1 if random.rand() < 0.3 else None
    if random.rand() < 0.75:
        X, steps = rows, random_steps(random)
        inputs, model = steps.fit_transform(rows), make_pipeline(steps, tree)
    else:
        X = inputs = pd.get_dummies(rows, drop_first=random.rand() < 0.5)
        model = tree
    tree.fit(inputs, y, sample_weight=weights)

    root = record_tree(None, model, X, y, sample_weight=weights)

    json.dumps(root, allow_nan=False)
    assert not any("transformed" in node.get("q", "") for node in nodes(root))
    rows["Single"] = rows["Single"].astype(str).astype(float)  # as a reader sees them
    paths, leaves = zip(*(follow(root, row) for row in rows.to_dict("records")), strict=True)
    assert same_groups(paths, tree.apply(inputs))
    sizes = Counter(paths)
    for path, leaf, predicted in zip(paths, leaves, tree.predict(inputs), strict=True):
        assert leaf["n"] == sizes[path]
        assert leaf["value"] == predicted if "value" in leaf else leaf["leaf"] == str(predicted)
