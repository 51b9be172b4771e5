# %%
# hide
from lessonpress import record, record_tree, save_fig

# isort: split

# %%
#| label: customers
#| caption: Make up the customers
import numpy as np
import pandas as pd


def make_customers(n, seed):
    rng = np.random.default_rng(seed)
    months = rng.integers(1, 49, n)
    bill = rng.uniform(20, 120, n).round(2)
    # The hidden pattern: new customers with high bills tend to leave.
    risk = np.where(months <= 12, np.where(bill > 70, 0.8, 0.3), 0.08)
    outcome = np.where(rng.random(n) < risk, "churns", "stays")
    return pd.DataFrame(
        {"months": months, "bill": bill, "outcome": outcome}
    )


customers = make_customers(2000, seed=1)

# %%
#| label: fit
#| caption: Learn a tree with three leaves
from sklearn.tree import DecisionTreeClassifier

X = customers[["months", "bill"]]
y = customers["outcome"]

tree = DecisionTreeClassifier(max_leaf_nodes=3, random_state=0)
tree = tree.fit(X, y)

# %%
# hide
record("n", len(customers))
record("n_churned", (y == "churns").sum())
record("sample", customers.groupby("outcome").head(3))
record_tree(
    "churn",
    tree,
    X,
    y,
    labels={"months": "Time with us", "bill": "Monthly bill"},
    units={"months": "months", "bill": "$"},
    positive="churns",
    wording={"share": "{count} of {n} left ({share})"},
)

# %%
# hide
candidates = {
    "12 months or less?": X["months"] <= 12,
    "Bill of $70 or less?": X["bill"] <= 70,
    "Bill ends in an even digit?": (X["bill"] * 100).round() % 2 == 0,
}
left = y == "churns"
record(
    "candidates",
    [
        {
            "question": question,
            "yes": left[answer].mean(),
            "no": left[~answer].mean(),
        }
        for question, answer in candidates.items()
    ],
)
record("n_cuts", (X.nunique() - 1).sum())

# %%
#| label: grow
#| caption: Grow a tree with no limit, and make some unseen customers
big_tree = DecisionTreeClassifier(random_state=0).fit(X, y)

unseen = make_customers(2000, seed=2)
X_unseen = unseen[["months", "bill"]]
y_unseen = unseen["outcome"]

# %%
# hide
scores = [
    {
        "model": name,
        "seen": model.score(X, y),
        "new": model.score(X_unseen, y_unseen),
    }
    for name, model in [("Three leaves", tree), ("No limit", big_tree)]
]
scores.append(
    {
        "model": "Always say stays",
        "seen": 1 - left.mean(),
        "new": (y_unseen == "stays").mean(),
    }
)
record("scores", scores)
record("n_new", len(unseen))
record("n_leaves", big_tree.get_n_leaves())
record("n_alone", (np.bincount(big_tree.apply(X)) == 1).sum())


def draw_flagged(ax):
    flagged = big_tree.predict(X_unseen) == "churns"
    agreed = tree.predict(X_unseen) == "churns"
    for rows, marker, label in [
        (flagged & agreed, "o", "Flagged by both trees"),
        (flagged & ~agreed, "x", "By the big tree only"),
    ]:
        ax.scatter(
            X_unseen["months"][rows],
            X_unseen["bill"][rows],
            s=16,
            marker=marker,
            label=label,
        )
    ax.set(xlabel="Months with the company", ylabel="Monthly bill ($)")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


save_fig("flagged", draw_flagged, figsize=(5.4, 3.6))
strays = (big_tree.predict(X_unseen) == "churns") & (
    tree.predict(X_unseen) == "stays"
)
record(
    "strays",
    {"n": strays.sum(), "left": (y_unseen[strays] == "churns").sum()},
)
