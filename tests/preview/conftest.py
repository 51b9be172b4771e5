"""`lessonpress serve` in a process of its own."""

import re
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest


class Preview:
    def __init__(self, project, log):
        self.log = log
        with log.open("w") as file:
            command = [sys.executable, "-m", "lessonpress", "serve", "--port", "0"]
            self.process = subprocess.Popen(command, cwd=project.root, stdout=file, stderr=file)
        self.port = int(self.until(lambda: re.search(r"127.0.0.1:(\d+)", self.printed()))[1])
        self.address = f"http://127.0.0.1:{self.port}/"

    def printed(self):
        return self.log.read_text("utf-8", "replace")

    def get(self, path="/trees/one/", **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def shows(self, words, path="/trees/one/"):
        """Waits for the page to hold these words, and gives all of its words."""

        def look():
            text = re.sub(r"<[^>]*>", "", self.get(path).text)
            return words in text and text

        return self.until(look)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline and self.process.poll() is None, self.printed()
            time.sleep(0.02)
        return found


@pytest.fixture
def serve(project, tmp_path):
    started = []

    def start():
        started.append(Preview(project, tmp_path / f"serve-{len(started)}.log"))
        return started[-1]

    yield start
    for preview in started:
        preview.process.terminate()
        preview.process.wait()
        assert "Traceback" not in preview.printed()
