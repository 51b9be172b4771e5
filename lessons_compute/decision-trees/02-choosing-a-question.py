# %%
# hide
from lessonpress import record, record_tree, save_fig

# isort: split

# %%
# The first five passengers in the Titanic list that is widely used for teaching.
import pandas as pd

passengers = pd.DataFrame(
    {
        "age": [22, 38, 26, 35, 35],
        "ticket_class": [3, 1, 3, 1, 3],
        "survived": ["no", "yes", "yes", "yes", "no"],
    }
)
survived = passengers["survived"]

# %%
#| label: entropy
#| caption: Entropy in Python
import numpy as np


def entropy(labels):
    shares = labels.value_counts(normalize=True)
    return sum(-p * np.log2(p) for p in shares)


print(f"{entropy(survived):.4f}")


# %%
def gini(labels):
    shares = labels.value_counts(normalize=True)
    return 1 - (shares**2).sum()


# %%
#| label: gain
#| caption: Score both questions
def gain(answers, impurity=entropy):
    yes, no = survived[answers], survived[~answers]
    after = len(yes) * impurity(yes) + len(no) * impurity(no)
    return impurity(survived) - after / len(survived)


first_class = passengers["ticket_class"] == 1
under_30 = passengers["age"] < 30
print(f"First class? {gain(first_class):.4f}")
print(f"Under 30?    {gain(under_30):.4f}")


# %%
# hide
def describe(group):
    lived = (group == "yes").sum()
    return {
        "n": len(group),
        "lived": lived,
        "died": len(group) - lived,
        "entropy": entropy(group),
    }


def score(answers):
    return {
        "yes": describe(survived[answers]),
        "no": describe(survived[~answers]),
        "gain": gain(answers),
        "gini_gain": gain(answers, gini),
    }


record("passengers", passengers)
record("everyone", describe(survived) | {"gini": gini(survived)})
shares = survived.value_counts(normalize=True)
record("terms", (-shares * np.log2(shares)).to_dict())
record("by_class", score(first_class))
record("by_age", score(under_30))
record("one_in_four", entropy(pd.Series(["yes", "no", "no", "no"])))


def draw_curves(ax):
    p = np.linspace(0.0001, 0.9999, 201)
    ax.plot(
        p, -p * np.log2(p) - (1 - p) * np.log2(1 - p), label="Entropy"
    )
    ax.plot(p, 2 * p * (1 - p), "--", label="Gini impurity")
    ours = (survived == "yes").mean(), entropy(survived)
    ax.plot(*ours, "o", color="C0", markersize=8)
    ax.annotate(
        "Our five", ours, xytext=(8, 6), textcoords="offset points"
    )
    ax.set(
        xlabel="Share of the group who survived",
        ylabel="How mixed",
        ylim=(0, 1.1),
    )
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.legend(loc="lower center")


save_fig("curves", draw_curves, figsize=(5.4, 3.6))


def draw_cut(ax, cut):
    for answer, marker, height in [("no", "X", 0), ("yes", "o", 1)]:
        ages = passengers["age"][survived == answer]
        ax.scatter(ages, [height] * len(ages), s=110, marker=marker)
    ax.axvline(cut, color="black", linestyle="--", linewidth=1.5)
    ax.set(
        xlabel="Age",
        xlim=(20, 40),
        ylim=(-0.6, 1.6),
        xticks=range(20, 41, 2),
    )
    ax.set_yticks([0, 1], ["Died", "Survived"])


cuts = []
for cut in [23, 25, 28, 30, 33, 37]:
    cuts.append({"age": cut, **score(passengers["age"] < cut)})
    save_fig(
        f"cut-{cut}",
        lambda ax, cut=cut: draw_cut(ax, cut),
        figsize=(5.4, 1.8),
    )
record("cuts", cuts)

# %%
#| label: stump
#| caption: Let scikit-learn choose one question
from sklearn.tree import DecisionTreeClassifier

X = pd.DataFrame({"age": passengers["age"], "first_class": first_class})
stump = DecisionTreeClassifier(
    criterion="entropy", max_depth=1, random_state=0
)
stump = stump.fit(X, survived)

# %%
# hide
record_tree(
    "stump",
    stump,
    X,
    survived,
    classes={"no": "died", "yes": "survived"},
)
nodes = stump.tree_
weighted = nodes.impurity * nodes.n_node_samples / len(X)
record("stump_gain", weighted[0] - weighted[1:].sum())
