"""Writes the same synthetic lessons as a Lessonpress project or as a Zensical one.

course   12 lessons, each with a sweep of 20 trees, 15 values and 3 figures
library  1,000 lessons of prose, 20 to a course

A lesson has about 1,200 words, a table, a formula and two listings.
"""

import itertools
import random
import re
from collections.abc import Iterator
from pathlib import Path

SENTENCE = "This sentence is revision 0."  # the benchmark edits this line of prose
SETTING = "TEST_SIZE = 0.3"  # and this line of code
SIZES = {"course": 12, "library": 1000}

_VALUES = {
    "rows": "len(shoppers)",
    "fitted_on": "len(X_fit)",
    "held_out": "len(X_held)",
    "columns": "X.shape[1]",
    "typical_age": "round(float(X.age.mean()), 3)",
    "typical_spend": "round(float(X.spend.median()), 3)",
    "return_rate": "round(float(y.mean()), 3)",
    "chosen_depth": "chosen",
    **{
        f"{name}_{column}": f'round(float(scores.at[{depth}, "{column}"]), 3)'
        for name, depth in (("chosen", "chosen"), ("deepest", 20))
        for column in ("fit", "held", "leaves")
    },
    "stump_held": 'round(float(scores.at[1, "held"]), 3)',
}
_FIGURES = ("scores", "importances", "shoppers")
_ANALYSIS = """\
import pandas as pd
from matplotlib.ticker import PercentFormatter
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

{setting}
shoppers = pd.read_csv("{data}")
X, y = shoppers.drop(columns="returned"), shoppers["returned"]
X_fit, X_held, y_fit, y_held = train_test_split(X, y, test_size=TEST_SIZE, random_state={seed})
models = dict(
    (depth, DecisionTreeClassifier(max_depth=depth, random_state={seed}).fit(X_fit, y_fit))
    for depth in range(1, 21)
)
scores = pd.DataFrame(
    [(m.score(X_fit, y_fit), m.score(X_held, y_held), m.get_n_leaves()) for m in models.values()],
    index=list(models),
    columns=["fit", "held", "leaves"],
)
chosen = int(scores["held"].idxmax())

def draw_scores(ax):
    for column in ("fit", "held"):
        ax.plot(scores[column], marker="o", label=column)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Depth", ylabel="Score")
    ax.legend()

def draw_importances(ax):
    ax.barh(list(X), models[chosen].feature_importances_)
    ax.set_xlabel("Importance")

def draw_shoppers(ax):
    for answer, group in X_held[:200].groupby(y_held[:200]):
        ax.scatter(group.age, group.spend, s=12, label=f"returned: {{answer}}")
    ax.set(xlabel="Age", ylabel="Spend")
    ax.legend()
"""
_LISTING = '''```python
def try_{name}(fit, held, deepest=20):
    """{words}."""
    found = []
    for depth in range(1, deepest + 1):
        tree = Tree(depth, seed={seed})
        tree.learn(fit.rows, fit.answers)  # {name} first, then score
        found.append(tree.score(held.rows, held.answers))
    return max(found)
```'''
_ZENSICAL = """\
site_name: Benchmark
theme: {name: material, features: [navigation.prune]}
markdown_extensions:
  [tables, toc, pymdownx.highlight, pymdownx.superfences, {pymdownx.arithmatex: {generic: true}}]
plugins: [%s]
"""


class _Filler:
    """Made-up words with Zipf's frequencies, which is what a search index meets in real text."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        sounds = [a + b for a in "bdklm" for b in ("a", "en", "or", "il")]
        self._words = sounds + ["".join(three) for three in itertools.product(sounds, repeat=3)]
        self._weights = list(itertools.accumulate(1 / (n + 1) for n in range(len(self._words))))

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(self._words, cum_weights=self._weights, k=count))

    def paragraph(self) -> str:
        marks = self.random.choices(("", "*", "**", "`"), (4, 1, 1, 1), k=5)
        return " ".join(
            f"{self.words(4).capitalize()} {mark}{self.words(1)}{mark} "
            f"{self.words(self.random.randint(4, 12))}."
            for mark in marks
        )

    def blocks(self, computed: bool) -> Iterator[str]:
        number = self.random.random
        rows = "".join(f"\n| {self.words(2)} | {n} | {number():.2f} |" for n in range(5))
        loss = rf"E = \frac{{1}}{{m}} \sum_{{j=1}}^{{m}} (t_j - \bar{{t}}_j)^2 + {number():.4f}"
        listings = [
            _LISTING.format(name=self.words(1), words=self.words(6), seed=int(number() * 1e4))
            for _ in range(2)
        ]
        table, formula = (
            f"| Kind | Depth | Score |\n|---|---|---|{rows}",
            rf"{loss} \sqrt{{\beta L}}",
        )
        for part, extra in enumerate([SENTENCE, table, f"$$\n{formula}\n$$", *listings]):
            yield from (f"## {self.words(4)}", self.paragraph(), self.paragraph(), extra)
            yield self.paragraph()
            keys = list(_VALUES)[3 * part : 3 * part + 3]
            yield (
                " ".join(f"We find << {k} >> for it." for k in keys) if computed else self.words(18)
            )
            if computed and part % 2 == 0:
                yield f"::: figure {_FIGURES[part // 2]}\nWhat the sweep found.\n:::"
        yield from ("## In short", self.paragraph(), self.paragraph())

    def shoppers(self) -> str:
        lines, draw = ["age,spend,orders,years,miles,returned"], self.random
        for _ in range(1500):
            age, spend, orders = (
                draw.randint(18, 80),
                draw.gammavariate(4, 900),
                draw.randint(0, 30),
            )
            years, miles = draw.uniform(0, 15), draw.expovariate(0.1)
            odds = spend / 1500 + orders / 10 - abs(age - 40) / 12 - miles / 20 + draw.gauss(0, 1)
            lines.append(f"{age},{spend:.0f},{orders},{years:.1f},{miles:.1f},{int(odds > 2)}")
        return "\n".join(lines) + "\n"


def write_workload(tool: str, workload: str, folder: Path, seed: int, lessons: int = 0) -> None:
    filler, computed = _Filler(seed), workload == "course"
    data = "lessons_compute/data/shoppers.csv"
    files = {data: filler.shoppers()} if computed else {}
    for index in range(lessons or SIZES[workload]):
        path, title = f"course-{index // 20:03}/{index % 20 + 1:02}-lesson-{index}", filler.words(3)
        analysis = _ANALYSIS.format(setting=SETTING, data=data, seed=index) if computed else ""
        write = _ours if tool == "ours" else _zensical
        files |= write(path, title, list(filler.blocks(computed)), analysis)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def _ours(path: str, title: str, blocks: list[str], analysis: str) -> dict[str, str]:
    files = {
        "content/site.yml": "title: Benchmark\n",
        f"content/{path.partition('/')[0]}/course.yml": "title: A course\n",
        f"content/{path}.md": f"---\ntitle: {title}\n---\n\n" + "\n\n".join(blocks) + "\n",
    }
    if analysis:
        lines = [f'record("{key}", {value})' for key, value in _VALUES.items()]
        lines += [f'save_fig("{name}", draw_{name}, figsize=(7, 4))' for name in _FIGURES]
        script = ["from lessonpress import record, save_fig", analysis, *lines, ""]
        files[f"lessons_compute/{path}.py"] = "\n".join(script)
    return files


def _zensical(path: str, title: str, blocks: list[str], analysis: str) -> dict[str, str]:
    """markdown-exec runs whole fences only, so a paragraph with values is printed by one."""

    def run(code: str, options: str = "") -> str:
        return f'```python exec="on" session="{path[-12:].replace("/", "")}"{options}\n{code}\n```'

    def translated(block: str) -> str:
        if figure := re.match(r"::: figure (\w+)", block):
            draw = f"figure, ax = plt.subplots(figsize=(7, 4))\ndraw_{figure[1]}(ax)\n"
            save = 'figure.savefig(svg := io.StringIO(), format="svg")\nplt.close(figure)\n'
            return run(f"{draw}{save}print(svg.getvalue())", ' html="on"')
        fields = block.replace("<< ", "{").replace(" >>", "}")
        return run(f'print(f"{fields}")') if "<<" in block else block

    values = "\n".join(f"{key} = {value}" for key, value in _VALUES.items())
    start = [run(f"import io\nimport matplotlib.pyplot as plt\n{analysis}\n{values}")]
    page = [f"# {title}", *(start if analysis else []), *map(translated, blocks)]
    return {
        "mkdocs.yml": _ZENSICAL % ("search, markdown-exec" if analysis else "search"),
        "docs/index.md": "# Benchmark\n",
        f"docs/{path}.md": "\n\n".join(page) + "\n",
    }
