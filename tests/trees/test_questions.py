"""What `record_tree` asks, for each kind of column and model."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_iris
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
    TargetEncoder,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from trees.by_hand import nodes

from lessonpress import record_tree

COLOURS = pd.DataFrame({"colour": ["red", "green", "blue"] * 2})
BUYS = ["buys", "passes", "passes"] * 2


def tree(**options):
    return DecisionTreeClassifier(random_state=0, **options)


def recorded(X, y, *steps, **options):
    X = pd.DataFrame(X) if isinstance(X, dict) else X
    model = make_pipeline(*steps, tree()) if steps else tree()
    return record_tree(None, model.fit(X, y), X, y, **options)


@pytest.mark.parametrize(
    ("column", "options", "question"),
    [
        ({"x": [2, 4]}, {}, "x is 3 or less?"),
        ({"calls": [3, 4]}, {}, "Calls is 3 or less?"),
        ({"x": [0.1, 0.3]}, {}, "x is 0.2 or less?"),
        ({"x": np.float32([0.1, 0.2])}, {}, "x is 0.1 or less?"),
        ({"x": [1 / 3, 2 / 3]}, {}, "x is 0.5 or less?"),
        ({"x": [-3, -2]}, {}, "x is -3 or less?"),
        ({"YearBuilt": [1990, 2000]}, {}, "Year built is 1995 or less?"),
        ({"pay": [1000, 1401]}, {"units": {"pay": "$"}}, "Pay is $1,200 or less?"),
        ({"pay": [1.25, 1.75]}, {"units": {"pay": "£"}}, "Pay is £1.50 or less?"),
        ({"pay": [10, 20]}, {"units": {"pay": "{} €"}}, "Pay is 15 € or less?"),
        ({"t": [10, 14]}, {"labels": ["Stay"], "units": {0: "days"}}, "Stay is 12 days or less?"),
        ({"has_car": [False, True]}, {}, "Has car?"),
        ({"paperless_billing": [0, 1]}, {}, "Paperless billing?"),
        ({"OverTime_Yes": [False, True]}, {}, "Over time?"),
        ({"sex_male": [False, True]}, {}, "Sex is male?"),
        ({"sex": [0, 1]}, {}, "Sex is 1?"),
        ({"sex": [0, 1]}, {"categories": {"sex": {0: "female", 1: "male"}}}, "Sex is male?"),
        ({"on": pd.to_datetime(["2020-01-01", "2020-01-04"])}, {}, "on is 2020-01-02 or earlier?"),
        (np.array([[2], [4]]), {}, "Column 0 is 3 or less?"),
        (csr_matrix([[0, 2], [0, 4]]), {"labels": ["a", "Size"]}, "Size is 3 or less?"),
        ({"x": [2, 4]}, {"wording": {"at_most": "{label} ≤ {value} ?"}}, "x ≤ 3 ?"),
    ],
)
def test_a_question_is_plain(column, options, question):
    root = recorded(column, ["A", "B"], **options)
    assert root["q"] == question
    asks_for_low = " or " in question or "≤" in question
    assert root["yes"]["leaf"] == ("A" if asks_for_low else "B")


@pytest.mark.parametrize("drop", [None, "first"])
def test_one_hot_colours_are_asked_by_name(drop):
    encoded = recorded(COLOURS, BUYS, OneHotEncoder(drop=drop))
    dummies = recorded(pd.get_dummies(COLOURS, drop_first=bool(drop)), BUYS)
    for root in (encoded, dummies):
        assert (root["q"], root["yes"]["leaf"]) == ("Colour is red?", "buys")


def test_levels_and_classes_that_differ_in_whitespace_look_different():
    X, y = pd.DataFrame({"dm": ["no", "\tno", "yes", " yes"]}), ["a", "a\t", "a", "a "]
    for root in (recorded(X, y, OneHotEncoder()), recorded(pd.get_dummies(X), y)):
        assert root["model"]["features"][0]["levels"] == ["“\\tno”", "“␣yes”", "no", "yes"]
        assert root["model"]["classes"] == ["a", "“a\\t”", "“a␣”"]


def test_the_dummy_for_no_value_asks_if_it_is_missing():
    X = pd.get_dummies(pd.DataFrame({"deck": ["A", "B", None]}), dummy_na=True)
    assert recorded(X, [0, 0, 1])["q"] == "Deck is missing?"


@pytest.mark.parametrize("stem", ["num", "num_of", "bought"])
def test_flags_that_happen_not_to_overlap_keep_their_names(stem):
    X = {f"{stem}_kids": [1, 0, 0, 0], f"{stem}_pets": [0, 1, 0, 0]}
    assert recorded(X, [1, 0, 0, 0])["q"].lower() == f"{stem} kids?".replace("_", " ")


def test_a_missing_date_is_called_missing():
    X = {"joined": pd.to_datetime(["2020-01-01", "2020-01-04", None])}
    assert recorded(X, [0, 0, 1])["q"] == "Joined is missing?"
    assert recorded(X, [0, 1, 0])["q"] == "Joined is 2020-01-02 or earlier (or missing)?"


def test_a_time_is_asked_to_the_minute_in_utc():
    times = pd.to_datetime(["2020-01-01 10:00+01:00", "2020-01-01 11:00+01:00"])
    question = recorded({"seen": times}, [0, 1])["q"]
    assert question.startswith("Seen is 2020-01-01 09:") and question.endswith(" UTC or earlier?")


def test_numbers_that_are_one_hot_encoded_are_codes():
    encoder = OneHotEncoder(handle_unknown="ignore")
    assert recorded({"floor": [1, 2, 3]}, [1, 0, 0], encoder)["q"] == "Floor is 1?"


def test_ordinal_levels_are_listed_in_their_order():
    sizes = ["small", "medium", "large", "huge", "vast"]
    root = recorded({"size": sizes}, [0, 0, 1, 1, 1], OrdinalEncoder(categories=[sizes]))
    assert (root["q"], root["yes"]["leaf"]) == ("Size is small or medium?", "0")


def test_a_long_run_of_names_is_not_listed():
    names = [f"E{number:03}" for number in range(100)]
    root = recorded({"id": names}, np.arange(100) > 60, OrdinalEncoder())
    assert (root["q"], root["yes"]["n"]) == ("id is E060 or earlier in the alphabet?", 61)


@pytest.mark.parametrize("scaler", [StandardScaler(), MinMaxScaler(), RobustScaler()])
def test_scaling_is_undone(scaler):
    root = recorded({"age": [20, 30, 50, 60]}, [0, 0, 1, 1], scaler, units={"age": "years"})
    assert root["q"] == "Age is 40 years or less?"


def test_a_step_of_the_authors_own_is_undone_even_if_it_reverses_the_order():
    root = recorded({"pay": [10, 1000]}, ["low", "high"], FunctionTransformer(lambda x: 1 / x))
    assert (root["q"], root["yes"]["leaf"]) == ("Pay is 19 or less?", "low")


def test_what_cannot_be_undone_is_marked():
    X, y = load_iris(return_X_y=True)
    assert recorded(X, y, PCA(2))["q"].startswith("Pca0 (transformed) is ")
    words = recorded(
        ["win cash", "win now", "see you now", "cash"], [1, 1, 0, 0], CountVectorizer()
    )
    assert words["q"] == "Win (transformed) is 0 or less?"


@pytest.mark.parametrize(
    "steps",
    [
        (),
        (SimpleImputer(add_indicator=True),),
        (SimpleImputer(strategy="constant", fill_value=-1),),
        (SimpleImputer(strategy="constant", fill_value=99), StandardScaler()),
    ],
)
def test_a_split_on_being_missing(steps):
    root = recorded({"x": [1, 2, np.nan, np.nan]}, [0, 0, 1, 1], *steps)
    assert (root["q"], root["yes"]["leaf"]) == ("x is missing?", "1")


def test_other_splits_say_where_missing_values_go():
    x = {"x": [1, 2, 6, 7, np.nan]}
    assert recorded(x, [0, 0, 1, 1, 0])["q"] == "x is 4 or less (or missing)?"
    assert recorded(x, [0, 0, 1, 1, 1])["q"] == "x is 4 or less (and not missing)?"


def test_a_weighted_leaf_counts_real_rows():
    X, y = np.zeros((10, 1)), np.array(["stay"] * 8 + ["leave"] * 2)
    by_class = tree(class_weight={"stay": 1, "leave": 9}).fit(X, y)
    by_row = tree().fit(X, y, sample_weight=np.where(y == "leave", 9, 1))
    for model in (by_class, by_row):
        root = record_tree(None, model, X, y)
        assert (root["leaf"], root["note"]) == ("leave", "2 of 10 leave (20%), weighted")
        assert root["counts"] == {"leave": 2, "stay": 8}


def test_an_even_leaf_gives_what_predict_gives():
    X, y = np.zeros((4, 1)), ["b", "a", "a", "b"]
    model = tree().fit(X, y)
    assert record_tree(None, model, X, y)["leaf"] == model.predict(X)[0]


def test_a_share_is_never_rounded_to_none_or_all():
    root = recorded(np.zeros((1000, 1)), np.arange(1000) == 0, classes=["stays", "churns"])
    assert root["note"] == "1 of 1,000 churns (<1%)"


def test_a_regression_leaf_is_its_prediction():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    model = DecisionTreeRegressor(max_depth=1).fit(X, y)
    root = record_tree(None, model, X, y, units={"y": "points"})
    assert root["note"] == "442 rows, average 152.1 points"
    assert {root["yes"]["value"], root["no"]["value"]} == set(model.predict(X))
    assert (root["yes"]["leaf"], root["yes"]["note"]) == ("110 points", "218 rows")


def test_a_search_gives_its_best_tree():
    X, y = load_iris(return_X_y=True, as_frame=True)
    steps = make_pipeline(make_column_transformer((StandardScaler(), [2, 3])), tree())
    search = GridSearchCV(steps, {"decisiontreeclassifier__max_depth": [1, 2]}, cv=2).fit(X, y)
    assert [n["n"] for n in nodes(record_tree(None, search, X, y)) if "leaf" in n] == [50, 54, 46]


def test_one_tree_of_a_forest():
    X, y = load_iris(return_X_y=True, as_frame=True)
    y = y.map({0: "setosa", 1: "versicolor", 2: "virginica"})
    forest = RandomForestClassifier(3, random_state=0).fit(X, y)
    root = record_tree(None, forest, X, y, tree=1)
    assert root == record_tree(None, forest.estimators_[1], X, y)
    assert root["counts"] == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert root["model"]["learned_from"] == len(set(forest.estimators_samples_[1]))


def test_the_plot_holds_few_rows_and_none_on_request():
    X = np.random.RandomState(0).rand(2000, 2)
    y = X[:, 0] > 0.5
    assert len(recorded(X, y)["model"]["scatter"]["points"]) == 600
    assert recorded(X, y, points=False)["model"]["scatter"]["points"] == []


def test_a_target_encoder_is_undone_where_each_row_still_reaches_its_leaf():
    colours = pd.concat([COLOURS] * 10)
    root = recorded(colours, BUYS * 10, TargetEncoder())
    assert (root["q"], root["yes"]["leaf"]) == ("Colour is red?", "buys")


def test_the_rarer_of_two_classes_is_counted_and_coloured_second():
    root = recorded(np.array([[0, 0], [5, 5], [9, 9]]), ["late", "on time", "on time"])
    assert root["note"] == "1 of 3 late (33%)"
    assert root["model"]["classes"] == ["on time", "late"]
    assert [mark for *_, mark in root["model"]["scatter"]["points"]] == [1, 0, 0]
