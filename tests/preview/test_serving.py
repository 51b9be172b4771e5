"""What the preview serves, and when it runs scripts."""

import shutil
import signal
import sys

import psutil
import pytest

# The cache folder is no input, so a test can hold a script up from there.
HELD = """
import os, time
with open(".lessonpress/pid.part", "w") as file:
    file.write(str(os.getpid()))
os.replace(".lessonpress/pid.part", ".lessonpress/pid-{n}")
while not os.path.exists(".lessonpress/go"):
    time.sleep(0.01)
record("x", {n})
"""


def script(project, code):
    project.write("lessons_compute/trees/01-one.py", f"from lessonpress import record\n{code}")


def running(project, preview, n):
    file = project.root / f".lessonpress/pid-{n}"
    preview.until(file.exists)
    return psutil.Process(int(file.read_text()))


def test_serves_the_site_and_nothing_else(project, serve):
    project.lesson("Hello.", 'record("x", 1)')
    project.write("private.txt", "PRIVATE")
    preview = serve()
    page = preview.get()
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    assert "unsafe" not in page.getheader("Content-Security-Policy")
    assert preview.get("/trees/one").getheader("Location") == "/trees/one/"
    assert preview.get("/assets/site.css?v=1").getheader("Content-Type").startswith("text/css")
    for path in (
        "/private.txt",
        "/../private.txt",
        "/assets/%2e%2e/%2e%2e/private.txt",
        "/lessons_compute/trees/01-one.py",
        "/.lessonpress/runs/index",
        "/.preview/../server.py",
        "/.preview/status.html",
    ):
        assert preview.get(path).status == 404
    assert 'href="/assets/site.css' in preview.get("/no/such/page/").text
    assert preview.get(Host=f"localhost:{preview.port}").status == 200
    for host in ("lessons.example", "127.0.0.1.example", ""):
        refused = preview.get(Host=host)
        assert (refused.status, "Hello" in refused.text) == (403, False)
    assert not project.site.exists()
    status, printed = project.command("serve", "--port", str(preview.port))
    assert (status, f"port {preview.port} cannot be used" in printed) == (1, True)


def test_follows_every_kind_of_file(project, serve):
    project.write("lessons_compute/a.py", "N = 1")
    project.write("n.txt", "1")
    lesson = project.lesson(
        "Sum << x >>.", 'import a\nrecord("x", a.N + int(open("n.txt").read()))'
    )
    preview = serve()
    preview.shows("Sum 2.")
    project.write("lessons_compute/a.py", "N = 2")
    preview.shows("Sum 3.")
    project.write("n.txt", "5")
    preview.shows("Sum 7.")
    project.write("content/trees/.one.swp", lesson.read_text().replace("Sum", "All")).replace(
        lesson
    )
    preview.shows("All 7.")
    project.write("templates/words.yml", "made_with: Made at home")
    preview.shows("Made at home")
    project.lesson("A draft.", name="02-two", front="title: Two\ndraft: true")
    preview.shows("A draft.", "/trees/two/")
    assert preview.printed().count("Running") == 3
    assert "3 → 7" in preview.printed()


def test_prose_never_waits_and_a_newer_save_cancels(project, serve):
    project.lesson("Old << x >>.", 'record("x", 1)')
    preview = serve()
    preview.shows("Old 1.")
    script(project, HELD.format(n=2))
    outdated = running(project, preview, 2)
    project.lesson("New << x >>.")
    assert "this page are being recomputed" in preview.shows("New 1.")
    assert outdated.is_running()
    script(project, HELD.format(n=3))
    preview.until(lambda: not outdated.is_running())
    project.write(".lessonpress/go", "")
    assert "recomputed" not in preview.shows("New 3.")


def test_a_failing_script_is_reported_once_and_other_lessons_go_on(project, serve):
    project.lesson("Is << x >>.", 'record("x", 1)')
    preview = serve()
    preview.shows("Is 1.")
    script(project, "1 / 0")
    assert "out of date" in preview.shows("ZeroDivisionError")
    project.lesson("Meanwhile.", name="02-two")
    assert "01-one.py:2" in preview.shows("Meanwhile.", "/trees/two/")
    script(project, 'record("x", 2)')
    assert "ZeroDivisionError" not in preview.shows("Is 2.")
    assert preview.printed().count("Running") == 3


def test_a_script_with_unwatched_reads_runs_for_data_and_not_for_prose(project, serve):
    project.write("data/n.txt", "1")
    project.lesson(
        "Is << x >>.",
        """
        import subprocess, sys
        code = "print(open('data/n.txt').read()); open('data/log.txt', 'a').write('ran')"
        record("x", int(subprocess.check_output([sys.executable, "-I", "-c", code])))
        """,
    )
    preview = serve()
    preview.shows("Is 1.")
    project.lesson("Was << x >>.")
    assert "recomputed" not in preview.shows("Was 1.")
    project.write("data/n.txt", "2")
    preview.shows("Was 2.")
    assert (project.root / "data/log.txt").read_text() == "ranran"


def test_starts_with_broken_settings(project, serve):
    project.lesson("Hello.")
    project.write("content/site.yml", "titel: Test")
    preview = serve()
    preview.shows("content/site.yml:1")
    project.write("content/site.yml", "title: Test")
    preview.until(lambda: "site.yml" not in preview.get().text)
    assert "Hello." in preview.get().text


def test_beside_a_build_and_without_its_cache(project, serve):
    project.lesson("Is << x >>.", 'record("x", 1)')
    preview = serve()
    preview.shows("Is 1.")
    script(project, 'record("x", 2)')
    project.build()
    preview.shows("Is 2.")
    assert project.text() == "Is 2."
    assert not [name for name, data in project.files().items() if b".preview" in data]
    preview.until(lambda: "recomputed" not in preview.get().text)
    shutil.rmtree(project.root / ".lessonpress", ignore_errors=True)
    preview.shows("Is 2.")
    for blob in (project.root / ".lessonpress/preview/blobs").iterdir():
        blob.write_bytes(b"damaged")
    preview.shows("Is 2.")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_leaves_no_process(project, serve):
    project.lesson("Is << x >>.", HELD.format(n=1))
    # A shell's background job ignores Ctrl-C, and so would all that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    preview = serve()
    running(project, preview, 1)
    assert "recomputed" in preview.shows("Is ")
    children = psutil.Process(preview.process.pid).children(recursive=True)
    preview.process.send_signal(signal.SIGINT)
    assert preview.process.wait(60) == 0
    assert not any(process.is_running() for process in children)
