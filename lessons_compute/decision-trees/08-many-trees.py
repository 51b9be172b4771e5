# %%
# hide
import numpy as np

from lessonpress import record, record_tree, save_fig

# isort: split

# %%
#| label: fit
#| caption: A regression tree on one column
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

# scaled=False keeps the measurements in their own units.
X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.3, random_state=0
)

bmi_tree = DecisionTreeRegressor(max_depth=2, random_state=0)
bmi_tree = bmi_tree.fit(X_train[["bmi"]], y_train)

# %%
# hide
record("n", len(X))
record("n_train", len(X_train))
record("n_test", len(X_test))
record(
    "span",
    {
        "low": y_train.min(),
        "high": y_train.max(),
        "mean": y_train.mean(),
    },
)
record_tree(
    "bmi",
    bmi_tree,
    X_train[["bmi"]],
    y_train,
    labels={"bmi": "BMI", "y": "Progression"},
)
predictions = np.unique(bmi_tree.predict(X_train[["bmi"]]))
record("top_bmi", X["bmi"].max())
record("levels", predictions)


def draw_steps(ax, model):
    bmi = X_train["bmi"]
    line = X_train[["bmi"]].sort_values("bmi").drop_duplicates()
    ax.scatter(
        bmi, y_train, s=14, alpha=0.45, linewidths=0, label="Patients"
    )
    ax.step(
        line["bmi"],
        model.predict(line),
        where="mid",
        color="C1",
        label="Prediction",
    )
    ax.set(
        xlabel="Body mass index (BMI)",
        ylabel="Progression after a year",
    )
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


steps = []
for depth in [1, 2, 3, 5, 10]:
    model = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(
        X_train[["bmi"]], y_train
    )
    steps.append({"depth": depth, "leaves": model.get_n_leaves()})
    save_fig(
        f"steps-{depth}",
        lambda ax, model=model: draw_steps(ax, model),
        figsize=(5.4, 3.6),
    )
record("steps", steps)

# %%
#| label: tune
#| caption: Use every column, and choose the depth by cross-validation
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import GridSearchCV

search = GridSearchCV(
    DecisionTreeRegressor(random_state=0),
    {"max_depth": [1, 2, 3, 4, 5, 6]},
    scoring="neg_mean_absolute_error",  # smallest miss wins
).fit(X_train, y_train)

tree_error = mean_absolute_error(y_test, search.predict(X_test))

# %%
# hide
record("depth", search.best_params_["max_depth"])
record("tree_error", tree_error)
record("baseline_error", (y_test - y_train.mean()).abs().mean())

# %%
#| label: resample
#| caption: A hundred trees, each from its own bootstrap sample
from sklearn.utils import resample

trees = []
for seed in range(100):
    X_again, y_again = resample(X_train, y_train, random_state=seed)
    tree = DecisionTreeRegressor(random_state=0)
    trees.append(tree.fit(X_again, y_again))

# %%
# hide
roots = X.columns[[tree.tree_.feature[0] for tree in trees]]
record("roots", roots.value_counts().to_dict())
guesses = np.array(
    [tree.predict(X_test) for tree in trees]
)  # a row for each tree
# Show a typical patient: the one in the middle, by how much the trees disagree.
patient = guesses[:, np.argsort(guesses.std(axis=0))[len(X_test) // 2]]
record("patient", {"low": patient.min(), "high": patient.max()})
record("one_error", np.abs(guesses - y_test.to_numpy()).mean())
record("crowd_error", mean_absolute_error(y_test, guesses.mean(axis=0)))


def draw_guesses(ax):
    ax.hist(patient, bins=range(20, 361, 20), rwidth=0.9)
    ax.set(
        xlabel="Predicted progression for one patient",
        ylabel="Number of trees",
    )


save_fig("guesses", draw_guesses, figsize=(5.4, 2.8))

# %%
#| label: forest
#| caption: A random forest
from sklearn.ensemble import RandomForestRegressor

forest = RandomForestRegressor(
    n_estimators=200,
    max_features=1 / 3,
    min_samples_leaf=5,
    random_state=0,
).fit(X_train, y_train)

# %%
#| label: boost
#| caption: Boosting, with the number of trees chosen by cross-validation
from sklearn.ensemble import GradientBoostingRegressor

boosted = GridSearchCV(
    GradientBoostingRegressor(
        max_depth=2, learning_rate=0.1, random_state=0
    ),
    {"n_estimators": [10, 40, 160]},
    scoring="neg_mean_absolute_error",
).fit(X_train, y_train)

# %%
# hide
from sklearn.linear_model import LinearRegression

record("n_boosted", boosted.best_params_["n_estimators"])
models = {
    "One tuned tree": search,
    "Random forest": forest,
    "Boosting": boosted,
    "Linear regression": LinearRegression().fit(X_train, y_train),
}
misses = {"Always the average": (y_test - y_train.mean()).abs()}
misses |= {
    name: (y_test - model.predict(X_test)).abs()
    for name, model in models.items()
}
record(
    "errors",
    [
        {"model": name, "error": miss.mean()}
        for name, miss in misses.items()
    ],
)
# Two standard errors of the difference, patient by patient: roughly a 95% interval.
record(
    "noise",
    2 * (misses["Random forest"] - misses["Linear regression"]).sem(),
)
record(
    "tree_noise",
    2 * (misses["Random forest"] - misses["One tuned tree"]).sem(),
)

# %%
#| label: off-the-end
#| caption: Ask the BMI tree about a patient unlike any that it has seen
patient = X_train[["bmi"]].head(1).assign(bmi=60.0)
at_60 = record("at_60", bmi_tree.predict(patient)[0])
print(f"{at_60:.0f}")
