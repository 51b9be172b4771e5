"""What licence keys add to a build and to a reader's first unlock: `python -m bench.keys`.

Each figure is the median of several runs, on a course of twelve wholly paid lessons. The site is
served from this machine, so the unlock leaves out the time that a network takes to send the slots.
"""

import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import sync_playwright

from bench.timing import time_command

# Timed inside the page, from pressing "Unlock" until the paid text is there.
UNLOCK = """key => new Promise(resolve => {
    const section = document.querySelector(".paid"), started = performance.now();
    new MutationObserver(() => resolve(performance.now() - started))
        .observe(section, {childList: true});
    section.querySelector(".key").value = key;
    section.querySelector("form").requestSubmit();
})"""


class QuietHost(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def write_course(root: Path) -> None:
    (root / "content/course").mkdir(parents=True)
    (root / "content/site.yml").write_text("title: Keys\n")
    (root / "content/course/course.yml").write_text("title: Course\n")
    parts = "".join(f"## Part {n}\n\n{'A paid sentence of six words. ' * 60}\n\n" for n in range(5))
    for number in range(1, 13):
        lesson = root / f"content/course/{number:02}-lesson-{number}.md"
        lesson.write_text(f"---\ntitle: Lesson {number}\naccess: pro\n---\n{parts}")


def cold(root: Path) -> None:
    for folder in ("site", ".lessonpress"):
        shutil.rmtree(root / folder, ignore_errors=True)


def one_sentence(root: Path) -> None:
    with (root / "content/course/01-lesson-1.md").open("a") as lesson:
        lesson.write("One more sentence.\n")


def one_more_key(root: Path) -> None:
    if (root / "keys.ledger").exists():
        time_command(root, "keys", "new", "1", "--out", f"keys-{time.time_ns()}.txt")


CHANGES: dict[str, Callable[[Path], None]] = {
    "Cold build": cold,
    "Build, no change": lambda _: None,
    "Build, one paid sentence": one_sentence,
    "Build, one more key": one_more_key,
}


def first_unlock(root: Path, runs: int) -> float:
    # Slots are searched in order of id, so any key is a fair sample.
    keys = (root / "keys.txt").read_text().split()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHost, directory=str(root / "site")))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    times: list[float] = []
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for run in range(runs):
            with browser.new_context() as profile:
                page = profile.new_page()
                page.goto(f"http://127.0.0.1:{server.server_port}/course/lesson-1/")
                times.append(page.evaluate(UNLOCK, keys[run % len(keys)]))
        server.shutdown()
    return median(times)


@click.command(help=__doc__)
@click.option("--keys", "count", default=10_000, show_default=True)
@click.option("--runs", default=5, show_default=True)
def main(count: int, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        roots = _, one, many = [Path(scratch, name) for name in ("free", "one", "many")]
        for root in roots:
            write_course(root)
        time_command(one, "keys", "new", "1", "--out", "keys.txt")
        minting = 1000 * time_command(many, "keys", "new", str(count), "--out", "keys.txt")
        print(f"| Milliseconds | No keys | 1 key | {count:,} keys |\n|---|--:|--:|--:|")
        for name, change in CHANGES.items():
            times: dict[Path, list[float]] = {root: [] for root in roots}
            for root in roots * runs:  # in turn, so that a busy spell slows all three alike
                change(root)
                times[root].append(1000 * time_command(root, "build"))
            print(f"| {name} | {' | '.join(f'{median(times[root]):.0f}' for root in roots)} |")
        print(
            f"| First unlock | | {first_unlock(one, runs):.0f} | {first_unlock(many, runs):.0f} |"
        )
        slots = (many / "site/pro/slots.bin").stat().st_size
        print(f"\nMaking the keys took {minting:.0f} ms; their slots are {slots / 1000:.0f} kB.")


if __name__ == "__main__":
    main()
