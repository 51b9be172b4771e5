# %%
# hide
from lessonpress import record, record_tree, save_fig

# isort: split

# %%
#| label: campaign
#| caption: Make up last year’s campaign, and split it
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(7)
n = 10_000
X = pd.DataFrame(
    {
        "days_since_order": rng.integers(1, 366, n),
        "orders": rng.poisson(3, n) + 1,
        "average_spend": rng.gamma(6, 10, n).round(),
    }
)
interest = (
    -3.9
    + 1.8 * (X["days_since_order"] <= 60)
    + 0.4 * (X["orders"] - 1)
    + 0.012 * (X["average_spend"] - 60)
    - 0.002 * X["days_since_order"]
)
y = rng.random(n) < 1 / (
    1 + np.exp(-interest.to_numpy())
)  # True if they bought

X_train, X_test, y_train, y_test = train_test_split(
    X, y, test_size=0.4, stratify=y, random_state=0
)

# %%
#| label: models
#| caption: Three pipelines, and each one’s scores for the test customers
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


def tuned(model, setting, values):
    """Scale, then fit. Choose one setting by cross-validation."""
    pipeline = Pipeline([("scale", StandardScaler()), ("model", model)])
    grid = {f"model__{setting}": values}
    # The Brier score rewards chances that match what happened.
    search = GridSearchCV(
        pipeline, grid, scoring="neg_brier_score", cv=3
    )
    return search.fit(X_train, y_train)


tree = DecisionTreeClassifier(min_samples_leaf=50, random_state=0)
models = {
    "Tree": tuned(tree, "max_depth", [2, 3]),
    "k-NN": tuned(KNeighborsClassifier(), "n_neighbors", [25, 75]),
    "Logistic": tuned(LogisticRegression(), "alpha", [10, 1]),
}
scores = {
    name: model.predict_proba(X_test)[:, 1]
    for name, model in models.items()
}


# %%
# hide
def outcomes(contact):
    return {
        "contacted": contact.sum(),
        "sales": (contact & y_test).sum(),
        "wasted": (contact & ~y_test).sum(),
        "missed": (~contact & y_test).sum(),
        "spared": (~contact & ~y_test).sum(),
        "accuracy": (contact == y_test).mean(),
    }


nobody, everyone = (
    np.zeros(len(y_test), bool),
    np.ones(len(y_test), bool),
)
record("n", n)
record("n_test", len(y_test))
record("n_buyers", y_test.sum())
record("nobody", outcomes(nobody))
record("everyone", outcomes(everyone))
record_tree(
    "tree",
    models["Tree"],
    X_train,
    y_train,
    labels={
        "days_since_order": "Time since last order",
        "orders": "Number of orders",
    },
    units={"days_since_order": "days", "average_spend": "$"},
    classes={False: "does not buy", True: "buys"},
    positive=True,
    wording={"share": "{count} of {n} bought ({share})"},
)
leaf_shares = record("leaf_shares", np.unique(scores["Tree"]))
record("n_buying_leaves", (leaf_shares > 0.5).sum())
record(
    "thresholds",
    [
        {"threshold": threshold, **outcomes(scores["Tree"] > threshold)}
        for threshold in [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 1]
    ],
)


# %%
#| label: lift
#| caption: Count the buyers near the top of a list, sharing out any ties
def buyers_in_top(score, share):
    places = round(share * len(score))
    cut = np.sort(score)[-places]
    above, tied = score > cut, score == cut
    places_left = places - above.sum()
    return y_test[above].sum() + places_left * y_test[tied].mean()


# %%
# hide
places = record("places", round(0.2 * len(y_test)))
at_random = record("at_random", places * y_test.mean())
lifts = pd.DataFrame(
    [
        *[
            (name, places, buyers_in_top(scores[name], 0.2))
            for name in scores
        ],
        ("At random", places, at_random),
        ("Contact everyone", len(y_test), y_test.sum()),
        ("Contact nobody", 0, 0),
    ],
    columns=["list", "sent", "buyers"],
)
lifts["lift"] = lifts["buyers"] / lifts["sent"] / y_test.mean()
record("lifts", lifts)
cut = np.sort(scores["Tree"])[-places]
record(
    "tie",
    {
        "n": (scores["Tree"] == cut).sum(),
        "room": places - (scores["Tree"] > cut).sum(),
    },
)

# %%
#| label: profit
#| caption: Contact only those above the break-even threshold
COST = 5  # of one catalogue
MARGIN = 40  # earned on one sale, before that cost
break_even = COST / MARGIN


def earnings(contact):
    """What each test customer earns or costs the shop."""
    return contact * (MARGIN * y_test - COST)


plans = {name: score > break_even for name, score in scores.items()}
profits = {name: earnings(plan).sum() for name, plan in plans.items()}

# %%
# hide
record("cost", COST)
record("margin", MARGIN)
plans |= {
    "Tree at 50%": scores["Tree"] > 0.5,
    "Contact nobody": nobody,
    "Contact everyone": everyone,
}
record(
    "plans",
    [
        {"plan": name, **outcomes(plan), "profit": earnings(plan).sum()}
        for name, plan in plans.items()
    ],
)


def give_or_take(amounts):
    """Two standard errors of a total: roughly a 95% interval."""
    return 2 * amounts.std(ddof=1) * np.sqrt(len(amounts))


record("tree_noise", give_or_take(earnings(plans["Tree"])))
# The plans are scored on the same customers, so compare them customer by customer.
record(
    "gap_noise",
    give_or_take(earnings(plans["Tree"]) - earnings(plans["Logistic"])),
)


thresholds = np.linspace(0, 0.6, 121)
curves = {
    name: [
        earnings(score >= threshold).sum() for threshold in thresholds
    ]
    for name, score in scores.items()
}
record(
    "share_of_peak",
    [profits[name] / max(curves[name]) for name in curves],
)


def draw_profit(ax):
    for name, style in zip(curves, ["-", "--", ":"], strict=True):
        ax.plot(thresholds, curves[name], style, label=name)
    for name, plan in [
        ("Contact nobody", nobody),
        ("Contact everyone", everyone),
    ]:
        level = earnings(plan).sum()
        ax.axhline(level, color="C7", linewidth=1)
        ax.annotate(
            name,
            (0.27, level),
            xytext=(0, 4),
            textcoords="offset points",
            ha="center",
        )
    ax.axvline(break_even, color="C7", linewidth=1, linestyle="--")
    ax.set(xlabel="Threshold", ylabel="Profit ($)")
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)


save_fig("profit", draw_profit, figsize=(5.4, 3.6))
