"""What `record` makes of a value."""

import datetime
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_1samp

from lessonpress.runtime.portable.mistakes import Mistake
from lessonpress.runtime.portable.plain import plain

TABLE = pd.DataFrame({"kind": ["a", "b", "a"], "n": [1, 2, 3], "x": np.float32([0.1, 0.2, 0.3])})


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ((np.float64(0.25), np.int8(7), np.True_, np.str_("a")), [0.25, 7, True, "a"]),
        (np.float32(0.1), 0.1),
        (np.float32([[0.1], [86.5]]), [[0.1], [86.5]]),
        (TABLE[:1], [{"kind": "a", "n": 1, "x": 0.1}]),
        (TABLE[TABLE.n > 2], [{"index": 2, "kind": "a", "n": 3, "x": 0.3}]),
        (TABLE[["n"]].reset_index()[2:], [{"level_0": 2, "index": 2, "n": 3}]),
        (pd.DataFrame({"n": [5]}, index=[2024]), [{"index": 2024, "n": 5}]),
        (TABLE[["n"]].groupby(np.zeros(3, int)).sum(), [{"index": 0, "n": 6}]),
        (pd.Series({1: 0.61, 2: 0.72}), {"1": 0.61, "2": 0.72}),
        (pd.Series([1, 1, 1, 0]).value_counts(), {"1": 3, "0": 1}),
        (pd.Series([0, 0, 0, 1]).value_counts(), {"0": 3, "1": 1}),
        (TABLE.n.rename("count"), [1, 2, 3]),
        (TABLE.n.sort_values(ascending=False), {"2": 3, "1": 2, "0": 1}),
        (TABLE.groupby("kind")[["n"]].sum(), [{"kind": "a", "n": 4}, {"kind": "b", "n": 2}]),
        (TABLE[["n"]].describe()[:1], [{"index": "count", "n": 3.0}]),
        (TABLE.groupby("kind").agg({"n": ["max"]})[:1], [{"kind": "a", "n max": 3}]),
        (TABLE.groupby("kind").agg({"kind": "count"})[:1], [{"index": "a", "kind": 2}]),
        (TABLE[["kind"]].set_index("kind", drop=False)[:1], [{"kind": "a"}]),
        (pd.crosstab(TABLE.n[:1], TABLE.kind), [{"n \\ kind": 1, "a": 1}]),
        (ttest_1samp([1, 3], 2), {"statistic": 0.0, "pvalue": 1.0, "df": 1}),
        (TABLE.n, [1, 2, 3]),
        (TABLE.kind.value_counts(), {"a": 2, "b": 1}),
        (pd.Series([1, None], dtype="Int64"), [1, None]),
        (pd.Series([0.1], dtype="Float32"), [0.1]),
        (pd.cut([1], [0, 2]), ["(0, 2]"]),
        ([pd.Timestamp("2024-03-01"), np.datetime64("2024-03-01", "ns")], ["2024-03-01"] * 2),
        (datetime.datetime(2024, 3, 1, 9, 30), "2024-03-01 09:30:00"),
        ({"b", 10, "a", 9}, [9, 10, "a", "b"]),
        (Counter([np.int64(1), np.int64(1)]), {"1": 2}),
        (namedtuple("Score", "train test")(1, Decimal("0.5")), {"train": 1, "test": 0.5}),
        (range(2), [0, 1]),
        ({(10, "a"), (9, "b")}, [[9, "b"], [10, "a"]]),
        ([Decimal("12345678901234567891"), Fraction(2**70 + 1)], [12345678901234567891, 2**70 + 1]),
        ([Decimal("1e400"), Decimal("25000000000000.5")], [10**400, 25000000000000.5]),
        ([Decimal(1) / 4, Fraction(1, 3), Decimal("NaN")], [0.25, 1 / 3, float("nan")]),
        (np.ma.masked_array(np.float32([0.1, 2]), [0, 1]), [0.1, None]),
        (np.ma.masked_array(np.array(["2024-03-01"] * 2, "M8[D]"), [0, 1]), ["2024-03-01", None]),
        (pd.array([0.1, None], "Float32"), [0.1, None]),
        (TABLE.x.astype("category"), [0.1, 0.2, 0.3]),
        (pd.Timestamp("2024-03-01", tz="Europe/Paris"), "2024-03-01 00:00:00+01:00"),
        ([np.datetime64("2024-03"), np.datetime64("12024-03-01")], ["2024-03", "12024-03-01"]),
        ([np.timedelta64(500, "ns"), np.timedelta64(3, "M")], ["500 nanoseconds", "3 months"]),
        (np.array([90, "NaT"], "m8[m]"), ["1:30:00", None]),
    ],
)
def test_values_become_plain_data(value, expected):
    assert repr(plain(value, "key")) == repr(expected)


@given(st.floats(width=32, allow_nan=False))
def test_a_float32_is_still_the_same_float32(number):
    assert np.float32(plain(np.float32(number), "key")) == np.float32(number)


def holding_itself():
    rows = []
    rows.append(rows)
    return rows


@pytest.mark.parametrize(
    ("value", "told"),
    [
        (holding_itself(), "holds itself"),
        (range(10**12), "too large"),
        (np.zeros(6_000_000, bool), "too large"),
        ({1: "a", "1": "b"}, 'named "1"'),
        (1j, "cannot be recorded"),
        (Decimal("1234567890123456.78"), "a float would lose"),
        (Decimal("1e-400"), "a float would lose"),
        (Fraction(10**400, 3), "a float would lose"),
    ],
    ids=["loop", "range", "array", "keys", "complex", "cents", "tiny", "huge"],
)
def test_what_cannot_be_recorded_is_refused(value, told):
    with pytest.raises(Mistake, match=told):
        plain(value, "key")


def test_a_record_is_a_snapshot_and_huge_integers_stay_exact(project):
    script = """
    rows = record("rows", [float("nan"), 1])
    record("rows", [float("nan"), 1])
    rows.append(2)
    record("big", {"trees": 2**100})
    """
    project.lesson("<< len(rows) >> << big.trees:, >> << big.trees - 2**100 + 1 >>", script)
    project.build()
    assert project.text() == f"2 {2**100:,} 1"
