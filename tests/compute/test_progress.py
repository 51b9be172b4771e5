"""What the author's terminal shows while scripts run."""

import sys

import pytest

from lessonpress.stages.compute.progress import Progress


@pytest.mark.parametrize("terminal", [False, True])
def test_says_why_a_script_ran_and_passes_on_its_warnings(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    progress = Progress()
    progress.queued("c/[bold].py")
    progress.started("c/[bold].py", "people.csv changed")
    progress.said("c/[bold].py", "10%\r100%\nUserWarning: \x1b[2Jcareful")
    progress.finished("c/[bold].py", 1.25, "done")
    out, err = capsys.readouterr()
    assert out == ""
    assert "c/[bold].py" in err
    assert "people.csv changed" in err
    assert "    100%\n    UserWarning:  [2Jcareful" in err
    assert ("1/1 Ran" in err) == terminal
