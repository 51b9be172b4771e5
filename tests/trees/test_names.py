"""An author's names go to the right classes, columns and codes, or are refused."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from lessonpress import record_tree
from lessonpress.runtime.portable.mistakes import Mistake

BILLS = pd.DataFrame({"months": [1, 2, 1, 2], "bill": [10, 10, 20, 20]})
SIZES = BILLS.set_axis(["flipper_length_mm", "body_mass_g"], axis=1)
SEX = pd.DataFrame({"sex": ["f", "m", "f", "m"]})
CODED = pd.DataFrame({"sex": [1, 2, 1, 2]})


def recorded(X, y=(0, 1, 1, 1), steps=(), **options):
    model = make_pipeline(*steps, DecisionTreeClassifier(random_state=0)).fit(X, y)
    return record_tree(None, model, X, y, **options)


def refusal(*arguments, **options):
    with pytest.raises(Mistake) as refused:
        recorded(*arguments, **options)
    return f"{refused.value.message} {refused.value.hint}"


# The names are in the order of y, which is not that of `classes_`.
@pytest.mark.parametrize(
    ("y", "names"),
    [
        (["stay", "churn"], ["stay", "churn"]),
        (["stay", "churn"], ["Stays", "Churns"]),
        (["stayed", "churned"], ["Will stay", "Churner"]),
        (["stay", "churn"], ["Stays", "Leaves"]),
        (["stay", "churn"], ["Does not churn", "Leaves"]),
        (["notckd", "ckd"], ["Healthy", "CKD"]),
        (["on_time", "Late"], ["On time", "Delayed"]),
        (["Gentoo", "Adelie", "Chinstrap"], ["Gentoo penguin", "Adélie", "Chinstrap"]),
        (["M", "B"], ["Malignant", "Benign"]),
        (["yes", "no"], ["Churn", "No churn"]),
        ([">50K", "<=50K"], [">50k", "<=50k"]),
        ([1, 0], ["Yes", "No"]),
        ([True, False], ["yes", "no"]),
        ([2, 0, 1], ["Class 2", "Class 0", "Class 1"]),
        (pd.Series([1, 0], name="survived"), ["Survives", "Dies"]),
        (pd.Series([1, 0], name="Churn"), ["churn", "no churn"]),
    ],
)
def test_classes_out_of_order_are_refused_with_the_dict_to_write(y, names):
    X, meant = np.arange(len(y))[:, None], dict(sorted(zip(list(y), names, strict=True)))
    assert f"classes={meant}" in refusal(X, y, classes=names)
    for given in (meant, list(meant.values()), pd.Series(meant)):
        assert list(recorded(X, y, classes=given)["counts"]) == list(meant.values())


@pytest.mark.parametrize(
    ("y", "names"),
    [
        ([0, 1, 2], ["1", "2", "3"]),
        ([0, 1, 2], ["Class 1", "Class 2", "Class 3"]),
        ([0, 1], ["Cancer", "No cancer"]),
        (["no", "yes"], ["died", "survived"]),
        (["churn", "stay"], ["Geht", "Bleibt"]),
        (["A", "B", "C"], ["Best", "Average", "Poor"]),
        (["low", "very low"], ["Low risk", "Very low risk"]),
        (pd.Series([0, 1], name="diabetes"), ["no diabetes", "ill"]),
    ],
)
def test_other_names_in_the_order_of_the_classes_pass(y, names):
    assert list(recorded(np.arange(len(y))[:, None], y, classes=names)["counts"]) == names


def test_a_categorical_with_an_order_of_its_own_needs_a_dict():
    y = pd.Series(pd.Categorical(["low", "high"] * 2, ["low", "high"]))
    assert "{'high': 'Risky', 'low': 'Safe'}" in refusal(BILLS, y, classes=["Safe", "Risky"])


@pytest.mark.parametrize(
    ("X", "options", "words"),
    [
        (BILLS, {"labels": ["bill", "months"]}, "labels={'months': 'months', 'bill': 'bill'}"),
        (BILLS, {"labels": ["Monthly bill", "Time with us"]}, "'bill': 'Monthly bill'"),
        (BILLS, {"labels": {0: "Bill"}}, "labels={'bill': 'Bill'}"),
        (SIZES, {"labels": ["Mass", "Flipper"]}, "'body_mass_g': 'Mass'"),
        (SIZES, {"units": {0: "g", 1: "mm"}}, "units={'flipper_length_mm': 'mm'"),
        (BILLS.to_numpy(), {"labels": ["Bill"]}, "a list of 1, and X has 2 columns"),
        (BILLS, {"labels": ["id", "months", "bill"]}, "a list of 3"),
        (BILLS, {"labels": {"Time", "Cost"}}, "a dict or a list"),
        (BILLS, {"labels": ["Size", "Size"]}, 'two columns the same name, "Size"'),
        (BILLS, {"labels": {"bill": "Cost", "tenure": "Time"}}, "'tenure', but there is no such"),
        (BILLS, {"labels": {1: "Time", 2: "Cost"}}, "names 2, but there is no such column"),
        (BILLS.to_numpy(), {"units": {"bill": "$"}}, "use one of 0, 1"),
        (CODED, {"categories": {"sex": {0: "female", 1: "male"}}}, "use one of 1, 2"),
        (CODED, {"categories": {"sex": ["female", "male"]}}, "must be a dict"),
        (CODED, {"categories": {"sex": {1: "any", 2: "any"}}}, "the same name"),
        (CODED, {"categories": {"gender": {1: "female"}}}, "no such column"),
        (SEX, {"steps": [OneHotEncoder()], "categories": {"sex": {0: "female"}}}, "'f', 'm'"),
        (pd.get_dummies(SEX), {"categories": {"sex": {"F": "female"}}}, "no such value"),
        (BILLS, {"classes": {"stays", "churns"}}, "a dict or a list"),
        (BILLS, {"positive": "churns"}, "no such class"),
        (BILLS, {"y": list("abbb"), "classes": {"a": "b", "b": "c"}, "positive": "b"}, "another's"),
    ],
)
def test_names_that_do_not_fit_the_data_are_refused(X, options, words):
    assert words in refusal(X, **options)


def test_names_that_fit_are_used():
    def asked(X, y=(0, 0, 1, 1), **options):
        return recorded(X, y, **options)["q"].removesuffix(" is 15 or less?")

    assert asked(BILLS, labels=["Time with us", "Monthly bill"]) == "Monthly bill"
    assert asked(BILLS, labels=["Months", "Bill", "Churn"]) == "Bill"
    assert asked(BILLS.set_axis([1, 0], axis=1), labels=["Time", "Cost"]) == "Cost"
    assert asked(BILLS[["bill"]], units={"months": "months"}) == "Bill"
    assert asked(CODED, [0, 1, 0, 1], categories={"sex": {"1": "f", "2": "m"}}) == "Sex is m?"
    one = pd.get_dummies(SEX, drop_first=True)
    names = {"categories": {"sex": {"f": "female", "m": "male"}}}
    assert asked(one, [0, 1, 0, 1], **names) == "Sex is male?"
    words = asked(["win", "win", "", ""], steps=[CountVectorizer()], labels=["“win”"])
    assert words.startswith("“win” (transformed)")


def test_the_alphabet_is_not_blamed_for_capitals_coming_first():
    X = pd.DataFrame({"name": list("ABCDEFGZabcdefgh")})
    root = recorded(X, np.arange(16) > 7, [OrdinalEncoder()])
    assert root["q"] == "Name is Z or earlier in the alphabet, capitals first?"
