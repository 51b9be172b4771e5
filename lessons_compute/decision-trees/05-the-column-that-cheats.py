# %%
# hide
from lessonpress import record, record_tree, save_fig

# isort: split

# %%
#| label: parcels
#| caption: Make up the parcels
import numpy as np
import pandas as pd


def make_parcels(n, seed):
    rng = np.random.default_rng(seed)
    distance = rng.integers(1, 10, n) * 100
    storm = rng.random(n) < 0.25
    service = rng.choice(["economy", "standard", "express"], n)
    risk = distance / 200 + 2.5 * storm + 2 * (service == "economy")
    late = rng.random(n) < 1 / (1 + np.exp(4.6 - risk))
    return pd.DataFrame(
        {
            "parcel_id": rng.permutation(n) + 1,  # pure noise
            "distance": distance,
            "storm": storm,
            "service": service,
            "outcome": np.where(late, "late", "on time"),
        }
    )


parcels = make_parcels(3000, seed=1)

# %%
#| label: fit
#| caption: The same kind of tree, without the ID and with it
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier


def split(rows):
    return train_test_split(
        rows, test_size=0.3, stratify=rows["outcome"], random_state=0
    )


def fit(rows, columns):
    tree = DecisionTreeClassifier(random_state=0)
    return tree.fit(rows[columns], rows["outcome"])


train, test = split(parcels)
honest = ["distance", "storm"]
with_id = ["distance", "storm", "parcel_id"]

honest_tree = fit(train, honest)
id_tree = fit(train, with_id)


# %%
# hide
def accuracy(model, rows):
    return model.score(rows[model.feature_names_in_], rows["outcome"])


def on_time(rows):
    return (rows["outcome"] == "on time").mean()


record("n", len(parcels))
record("n_test", len(test))
record(
    "sample",
    parcels.head(4).replace({"storm": {True: "yes", False: "no"}}),
)
scores = [
    {
        "model": name,
        "train": accuracy(model, train),
        "test": accuracy(model, test),
    }
    for name, model in [
        ("Without the ID", honest_tree),
        ("With the ID", id_tree),
    ]
]
scores.append(
    {
        "model": "Always say on time",
        "train": on_time(train),
        "test": on_time(test),
    }
)
record("scores", scores)
record(
    "leaves",
    {
        "honest": honest_tree.get_n_leaves(),
        "with_id": id_tree.get_n_leaves(),
    },
)

# %%
#| label: sort
#| caption: Sort by outcome, then number the rows
report = parcels.sort_values("outcome", kind="stable")
report["parcel_id"] = range(1, len(report) + 1)

report_train, report_test = split(report)
leaky_tree = fit(report_train, with_id)

# %%
# hide
record_tree(
    "leaky",
    leaky_tree,
    report_train[with_id],
    report_train["outcome"],
    labels={"parcel_id": "Parcel ID"},
    positive="late",
)
next_month = make_parcels(1000, seed=2)
next_month["parcel_id"] += len(parcels)
record(
    "leak",
    {
        "test": accuracy(leaky_tree, report_test),
        "next": accuracy(leaky_tree, next_month),
        "honest_next": accuracy(honest_tree, next_month),
        "n_next": len(next_month),
        "n_late": (next_month["outcome"] == "late").sum(),
        "flagged": (
            leaky_tree.predict(next_month[with_id]) == "late"
        ).sum(),
    },
)

# %%
#| label: shuffle
#| caption: Shuffle each column of the test set, ten times over
from sklearn.inspection import permutation_importance

shuffled = permutation_importance(
    id_tree,
    test[with_id],
    test["outcome"],
    n_repeats=10,
    random_state=0,
)
drop_in_accuracy = shuffled.importances_mean

# %%
# hide
names = ["Distance", "Storm", "Parcel ID"]
built_in = record(
    "built_in",
    dict(zip(with_id, id_tree.feature_importances_, strict=True)),
)
drop = record("drop", dict(zip(with_id, drop_in_accuracy, strict=True)))
leaky_drop = permutation_importance(
    leaky_tree,
    report_test[with_id],
    report_test["outcome"],
    n_repeats=10,
    random_state=0,
)
record("leaky_drop", leaky_drop.importances_mean[-1])


def draw_bars(ax, values, label, style):
    bars = ax.barh(names, values, color=["C0", "C0", "C1"], height=0.6)
    ax.bar_label(bars, fmt=style, padding=4)
    ax.invert_yaxis()
    ax.margins(x=0.12)
    ax.set(xlabel=label, xticks=[])


save_fig(
    "built-in",
    lambda ax: draw_bars(
        ax,
        id_tree.feature_importances_,
        "Built-in importance",
        "{:.0%}",
    ),
    figsize=(5.4, 1.8),
)
save_fig(
    "shuffled",
    lambda ax: draw_bars(
        ax,
        drop_in_accuracy * 100,
        "Points of test accuracy lost",
        "{:.1f}",
    ),
    figsize=(5.4, 1.8),
)


# %%
# Real records have gaps, so blank out about one distance in ten.
def with_gaps(rows, seed):
    is_blank = np.random.default_rng(seed).random(len(rows)) < 0.1
    return rows.assign(distance=rows["distance"].mask(is_blank))


messy_train = with_gaps(train, seed=3)
messy_next = with_gaps(next_month, seed=4)

# %%
#| label: pipeline
#| caption: Fill the gaps, encode the words, then fit
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

prepare = make_column_transformer(
    (SimpleImputer(strategy="median"), ["distance"]),
    (OneHotEncoder(handle_unknown="ignore"), ["service"]),
    ("passthrough", ["storm"]),
)
model = make_pipeline(
    prepare, DecisionTreeClassifier(max_depth=3, random_state=0)
)

columns = ["distance", "service", "storm"]
model = model.fit(messy_train[columns], messy_train["outcome"])

# %%
# hide
record_tree(
    "piped",
    model,
    messy_train[columns],
    messy_train["outcome"],
    labels={"storm": "Storm warning"},
    units={"distance": "km"},
    positive="late",
)
record("piped_next", accuracy(model, messy_next))
record("baseline_next", on_time(messy_next))
record("n_gaps", messy_train["distance"].isna().sum())
record("median", messy_train["distance"].median())
