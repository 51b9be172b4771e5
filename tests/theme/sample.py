"""A small course that uses everything the theme styles. Its data is made up."""

SITE = """\
title: The Orchard
url: https://example.com/ml/autumn/
description: Short courses in machine learning, with every number computed.
feedback_url: https://example.com/issues/new
"""

COURSE = """\
title: Decision trees
description: Learn to grow, read and distrust a model made of questions.
outcomes:
  A1: Read a fitted tree aloud
  B2: Prune a tree
"""

SCRIPT = """
record("n", 1500)
record("share", 0.42)
record("sweep", [{"depth": d, "test": 0.8 + d / 300, "leaves": 2**d} for d in (1, 2, 3)])
save_fig("gap", lambda ax: (ax.plot([1, 2, 3], [0.7, 0.9, 0.8]), ax.set(xlabel="Depth")))
"""

FRONT = """
title: A model made of questions
summary: Two questions are enough to say which of << n:, >> customers are about to leave.
objectives: [Read a tree from its root to a leaf, Say why a deeper tree can be a worse one]
outcomes: [A1]
minutes: 12
"""

FIRST = r"""
A phone company wants to know who will leave. It has a row for each customer, and it would like a
rule that fits on a card.[^card] Every path through such a rule ends in a [[leaf]], and
[](#figure-gap) shows what happens when there are too many. Set `max_depth` to
[limit them](https://example.com/depth).

## Ask one question

Of the << n:, >> customers, << share:.1% >> left within a year.

::: definition Leaf
The end of a path through a tree, where it makes its prediction.
:::

::: figure gap
The score on unseen rows rises, then falls.
:::

::: example A stump
```python
model = DecisionTreeClassifier(max_depth=1, min_samples_leaf=20, random_state=0).fit(X, y)  # fit
print("leaves:", model.get_n_leaves())
```
:::

::: quiz id=one
What does the tree say about a customer of two years?

- [x] Stays
- [ ] Churns

  The bill is only asked about on the other side.

Two years leads to a quiet leaf.
:::

## Ask another

::: table sweep columns="depth as Depth, leaves as Leaves, test:.1% as Test score"
Three depths.
:::

| Customer | Months | Contract | Monthly bill | Calls | Region | Handset | Outcome |
|---|--:|---|--:|--:|---|---|---|
| First | 24 | Annual | 35.50 | 1 | Northwest | Refurbished | Stayed |

$$
H(S) = -\sum_{k=1}^{K} p_k \log_2 p_k = -\frac{3}{5}\log_2\frac{3}{5} - \frac{2}{5}\log_2\frac{2}{5}
$$

::: note
A tree with $k=3$ levels has at most eight leaves.
:::

::: tip Start small
Read a shallow tree first.
:::

::: warning
Never tune on the test set.
:::

::: mistake
Scoring a model on the rows that it was trained on.
:::

::: quiz id=several
Which of these limit a tree?

- [x] Its depth
- [x] The rows in a leaf
- [ ] The seed
:::

::: quiz id=typed answer="share" tolerance=0.005
What share of customers left?

Count the leavers and divide.
:::

## Explore

::: slider sweep by=depth
At depth << row.depth >> a [[leaf]] is smaller.

```python fill
depth = << row.depth >>
```

::: quiz answer="row.leaves"
How many leaves?
:::
:::

::: exercise Grow a deeper tree minutes=10
Raise the depth to five.

::: answer
The score drops.
:::
:::

::: exercise Prune it minutes=15
Cut it back.
:::

::: instructor Before class
Hand out the cards.
:::

[^card]: An index card, not a credit card.
"""

SECOND_FRONT = """
title: Choosing a question
summary: Entropy measures how mixed a group is, and a good question unmixes it.
prerequisites: [one]
minutes: 15
"""

SECOND = """
## Mixed groups

A pure [[leaf]] has no surprise in it. The best question has the most [[gain]].

::: pro
A sapling comes first.

## Information gain

::: definition Gain
The entropy that a question removes.
:::

An acorn is paid for, as is each [[leaf]].

```python
gain = before - after
```

::: quiz id=paid
Which question wins?

- [x] The purer
- [ ] The longer
:::
:::
"""


THIRD = """
Read it aloud in a café on the Straße, in Αθήνα, or as 決定木は質問でできています。

Text such as `<img src=x onerror=alert(1)>` and `</script>` stays text. <!-- unsaid -->
"""


def write_sample(project):
    project.write("content/site.yml", SITE)
    project.write("content/trees/course.yml", COURSE)
    project.lesson(FIRST, SCRIPT, front=FRONT)
    project.lesson(SECOND, name="02-two", front=SECOND_FRONT)
    project.lesson(THIRD, name="03-three", front="title: Reading a tree\nminutes: 8")
