"""Trees behind many pipelines, with `predict`'s answer for unseen rows."""

import os

import numpy as np
import pandas as pd
from sklearn import preprocessing as pre
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from lessonpress import record_tree

# Another seed adds more steps, and an odd one adds gaps to the training rows.
SEED, ROWS = int(os.environ.get("TRACE_SEED", "0")), int(os.environ.get("TRACE_ROWS", "25"))
random = np.random.RandomState(SEED)
iris, species = load_iris(return_X_y=True)
NUMBERS = ["length", "width"]
X = pd.DataFrame(iris[:, 2:], columns=NUMBERS)
X["soil"] = pd.Series(random.choice(["clay", "sand", "loam"], 150), dtype=object)
y = np.where((X.soil == "clay") & (X.length > 4), 3, species)


def own(function):
    return pre.FunctionTransformer(function)


STEPS = {
    "knn": [KNNImputer()],
    "iterative": [IterativeImputer(), pre.StandardScaler()],
    "indicator": [SimpleImputer(add_indicator=True), pre.MinMaxScaler(clip=True)],
    "zero_is_a_gap": [SimpleImputer(missing_values=0)],
    "bins": [pre.KBinsDiscretizer(8, encode="ordinal")],
    "box_cox": [pre.PowerTransformer("box-cox")],
    "log": [own(np.log)],
    "square": [own(np.square)],
    "borrowed": [own(lambda t: t.assign(width=t.width.fillna(t.length / 3)))],
    "products": [pre.PolynomialFeatures()],
    "pca": [SimpleImputer(), PCA(2)],
}
if SEED:
    STEPS |= {
        "knn_indicator": [pre.RobustScaler(), KNNImputer(add_indicator=True)],
        "constant": [SimpleImputer(strategy="constant", fill_value=-9), own(np.cbrt)],
        "quantiles": [pre.QuantileTransformer(n_quantiles=20, output_distribution="normal")],
        "one_hot_bins": [pre.KBinsDiscretizer(3, encode="onehot-dense")],
        "splines": [pre.SplineTransformer(n_knots=3, extrapolation="periodic")],
        "inverse": [own(lambda t: 1 / t)],
        "wave": [own(lambda t: np.sin(t / 5))],
        "clip": [own(lambda t: t.clip(1, 5))],
        "capped": [own(lambda t: t.assign(width=np.minimum(t.width, t.length)))],
        "outliers": [own(lambda t: t.mask(t > 8)), SimpleImputer()],
        "normalizer": [pre.Normalizer()],
        "binarizer": [pre.Binarizer(threshold=1.7)],
        "yeo_johnson": [pre.PowerTransformer()],
        "exp": [own(np.exp)],
    }


def unseen_row():
    def number():
        near, far = random.uniform(0.1, 7), random.normal(0, 10) * 10.0 ** random.randint(3)
        return random.choice([round(near, 2), round(far, 2), 0, np.nan], p=[0.6, 0.2, 0.05, 0.15])

    soil = ["clay", "sand", "loam", np.nan][random.randint(4)]
    row = pd.DataFrame({"length": [number()], "width": [number()]})
    return row.assign(soil=pd.Series([soil], dtype=object))


def case(name, steps):
    rows = X.copy()
    if SEED % 2:
        rows.loc[random.choice(150, random.choice([1, 20])), "width"] = np.nan
    encoder = pre.OneHotEncoder(handle_unknown=random.choice(["ignore", "error"]))
    prepare = make_column_transformer((make_pipeline(*steps), NUMBERS), (encoder, ["soil"]))
    try:
        model = make_pipeline(prepare, DecisionTreeClassifier(random_state=SEED)).fit(rows, y)
    except ValueError:  # the steps take no gaps
        return None
    tree = record_tree(None, model, rows, y)
    used = np.unique(model[-1].tree_.feature[model[-1].tree_.feature >= 0])
    trials = []
    for _ in range(ROWS):
        row = unseen_row()
        asked = [feature["name"] for feature in tree["model"]["features"]]
        row = row.assign(**{c: X[c][:1] for c in X if c not in asked})
        try:
            answer, inputs = str(model.predict(row)[0]), prepare.transform(row)[0]
        except ValueError:
            answer, inputs = None, np.full(100, np.nan)
        try:
            names = [text.rpartition("__")[2] for text in prepare.get_feature_names_out()]
        except AttributeError:
            names = [f"x{i}" for i in range(100)]
        entries = [
            inputs[next(i for i in used if names[i] == f["name"])]
            if f["derived"]
            else row[f["name"]][0]
            for f in tree["model"]["features"]
        ]
        trials.append(
            {"entries": ["" if pd.isna(e) else str(e) for e in entries], "answer": answer}
        )
    return {"name": name, "tree": tree, "trials": trials}


def all_cases():
    return [made for name, steps in STEPS.items() if (made := case(name, steps))]
