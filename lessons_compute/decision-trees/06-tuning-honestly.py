# %%
# hide
import numpy as np
import pandas as pd

from lessonpress import record, record_tree, save_fig

# isort: split

# %%
#| label: split
#| caption: Lock the test set away, then split what is left
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split

iris = load_iris(as_frame=True)
X = iris.data
y = iris.target.map(dict(enumerate(iris.target_names)))

X_work, X_test, y_work, y_test = train_test_split(
    X, y, test_size=0.2, stratify=y, random_state=42
)
X_train, X_valid, y_train, y_valid = train_test_split(
    X_work, y_work, test_size=0.25, stratify=y_work, random_state=0
)

# %%
#| label: sweep
#| caption: Try each depth on the validation set
from sklearn.tree import DecisionTreeClassifier

sweep = []
for depth in range(1, 7):
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
    tree.fit(X_train, y_train)
    train = tree.score(X_train, y_train)
    valid = tree.score(X_valid, y_valid)
    sweep.append({"depth": depth, "train": train, "valid": valid})

# %%
# hide
record("n", {"all": len(X), "work": len(X_work), "test": len(X_test)})
record("n_train", len(X_train))
record("n_valid", len(X_valid))
record("sweep", sweep)
deeper = [round(row["valid"] * len(X_valid)) for row in sweep[1:]]
record("spread", max(deeper) - min(deeper))
WORDS = {
    "labels": {
        name: name.removesuffix(" (cm)").capitalize() for name in X
    },
    "units": dict.fromkeys(X, "cm"),
}

leaf_sizes = []
for least in [1, 5, 10, 20, 40]:
    tree = DecisionTreeClassifier(
        min_samples_leaf=least, random_state=0
    ).fit(X_train, y_train)
    leaf_sizes.append(
        {
            "least": least,
            "leaves": tree.get_n_leaves(),
            "train": tree.score(X_train, y_train),
            "tree": record_tree(None, tree, X_train, y_train, **WORDS),
        }
    )
record("leaf_sizes", leaf_sizes)

# Split the working flowers in twenty ways, and see what changes.
luck = []
answers = {1: [], None: []}
for seed in range(20):
    X_a, X_b, y_a, y_b = train_test_split(
        X_work,
        y_work,
        test_size=0.25,
        stratify=y_work,
        random_state=seed,
    )
    luck.append(
        DecisionTreeClassifier(max_depth=3, random_state=0)
        .fit(X_a, y_a)
        .score(X_b, y_b)
    )
    for depth, said in answers.items():
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
        said.append(tree.fit(X_a, y_a).predict(X_work))
record("luck", luck)
record("stumps_differ", (pd.DataFrame(answers[1]).nunique() > 1).sum())
record("deep_differ", (pd.DataFrame(answers[None]).nunique() > 1).sum())

# %%
#| label: folds
#| caption: Five scores for a tree of depth 3
from sklearn.model_selection import StratifiedKFold, cross_val_score

folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
tree = DecisionTreeClassifier(max_depth=3, random_state=0)
fold_scores = cross_val_score(tree, X_work, y_work, cv=folds)
print(fold_scores.round(3))

# %%
# hide
record("fold_mean", fold_scores.mean())


def draw_folds(ax):
    for turn in range(5):
        for fold in range(5):
            is_scored = fold == turn
            colour, alpha = ("C1", 0.45) if is_scored else ("C0", 0.15)
            ax.barh(
                turn,
                0.94,
                left=fold,
                height=0.8,
                color=colour,
                alpha=alpha,
            )
            ax.text(
                fold + 0.47,
                turn,
                "score" if is_scored else "fit",
                ha="center",
                va="center",
            )
    ax.barh(2, 1.17, left=5.3, height=4.8, color="C7", alpha=0.2)
    ax.text(
        5.88, 2, "Test set,\nlocked\naway", ha="center", va="center"
    )
    ax.set_yticks(range(5), [f"Round {turn + 1}" for turn in range(5)])
    ax.set(xticks=[], ylim=(4.5, -0.5))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


save_fig("folds", draw_folds, figsize=(5.4, 2.4))

# %%
#| label: search
#| caption: Cross-validate every combination
from sklearn.model_selection import GridSearchCV

grid = {
    "max_depth": [1, 2, 3, 4, 5],
    "min_samples_leaf": [10, 5, 1],
    "min_samples_split": [20, 2],
}
search = GridSearchCV(
    DecisionTreeClassifier(random_state=0), grid, cv=folds
)
search.fit(X_work, y_work)
print(search.best_params_)

# %%
# hide
# Every fold has the same size, so a mean score is a whole number of flowers.
right = np.rint(
    pd.Series(search.cv_results_["mean_test_score"]) * len(X_work)
)
record("n_combinations", len(right))
record("n_close", (right >= right.max() - 2).sum())
record("best_cv", search.best_score_)
record_tree("chosen", search, X_work, y_work, **WORDS)

# %%
#| label: test
#| caption: Open the test set
right = (search.predict(X_test) == y_test).sum()
print(right, "right out of", len(y_test))

# %%
# hide
from scipy.stats import binomtest

record("right", right)
record("baseline", (y_test == y_work.mode()[0]).mean())
low, high = binomtest(int(right), len(y_test)).proportion_ci(
    method="wilson"
)
record("interval", {"low": low, "high": high})
