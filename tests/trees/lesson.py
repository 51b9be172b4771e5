"""The script of the lesson that the browser tests read. Its data is synthetic."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonpress import record, record_tree

random = np.random.RandomState(0)
N = 1000


def tree(**options):
    return DecisionTreeClassifier(random_state=0, **options)


X = pd.DataFrame({"months": random.randint(1, 61, N), "bill": random.normal(68, 20, N).round(2)})
risk = np.where(X.months <= 14, np.where(X.bill > 70, 0.8, 0.2), np.where(X.bill > 95, 0.3, 0.05))
y = (random.rand(N) < risk).astype(int)
names = {
    "labels": {"months": "Time as a customer", "bill": "Monthly bill"},
    "units": {"months": "months", "bill": "$"},
    "classes": {0: "stays", 1: "churns"},
}
record_tree("churn", tree(max_depth=2).fit(X, y), X, y, **names)
record_tree("large", tree(max_leaf_nodes=130).fit(X, y), X, y, **names)
record_tree(
    "price", DecisionTreeRegressor(max_depth=2).fit(X, X.months * X.bill), X, X.months * X.bill
)
sweep = []
for depth in range(1, 21):
    model = tree(max_depth=depth).fit(X, y)
    drawn = record_tree(None, model, X, y, **names)
    sweep.append({"depth": depth, "leaves": model.get_n_leaves(), "tree": drawn})
record("sweep", sweep)

iris, species = load_iris(return_X_y=True)
marked = make_pipeline(PCA(3), tree(max_depth=2, class_weight={0: 1, 1: 2, 2: 3}))
markup = {0: "</script>", 1: "<b>'\"&", 2: "javascript:x"}
record_tree("marked", marked.fit(iris, species), iris, species, classes=markup)

rows = X.assign(
    age=np.where(random.rand(N) < 0.2, np.nan, random.normal(40, 12, N).round()),
    plan=random.choice(["basic", "family", "business"], N),
    member=random.rand(N) < 0.5,
)
record_tree(
    "three",
    tree(max_depth=3).fit(rows[["months", "bill", "age"]], y),
    rows[["months", "bill", "age"]],
    y,
    **names,
)
record(
    "odd",
    {"q": "Word" * 30, "yes": {"leaf": "many words " * 20}, "no": {"leaf": 0, "note": "None"}},
)


def trials(key, model, table, prepare):
    """Records the tree, and 1,000 rows, many on a cut or next to one, with `apply`'s leaf."""
    root = record_tree(key, model.fit(table, y), table, y)
    features, cuts, waiting = root["model"]["features"], {}, [root]
    for node in waiting:
        if "q" in node:
            waiting += [node["yes"], node["no"]]
            if "shown" in node["test"]:
                at, name = node["test"]["at_most"], features[node["test"]["feature"]]["name"]
                near = [at, np.nextafter(at, np.inf), node["test"]["shown"], float(np.float32(at))]
                cuts.setdefault(name, []).extend(near)
    tried = table.apply(lambda column: random.permutation(column))
    for name, near in cuts.items():
        luck = random.rand(N)
        tried[name] = np.where(luck < 0.6, random.choice(near, N), tried[name])
        tried[name] = tried[name].mask(luck > 0.9)
    final = model[-1] if prepare else model
    leaves = final.apply(model[:-1].transform(tried) if prepare else tried)
    record(f"{key}_trials", tried.astype(object).where(tried.notna(), None).assign(leaf=leaves))


numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
steps = make_column_transformer(
    (numbers, ["months", "bill", "age"]), (OneHotEncoder(), ["plan"]), remainder="passthrough"
)
trials("mixed", make_pipeline(steps, tree(max_leaf_nodes=60)), rows, prepare=True)
trials("bare", tree(max_leaf_nodes=60), rows.drop(columns="plan"), prepare=False)
record_tree("tiny", tree().fit([[0.1], [0.3]], ["A", "B"]), [[0.1], [0.3]], ["A", "B"])
