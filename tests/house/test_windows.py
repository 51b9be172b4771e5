"""The branches for Windows that can be taken anywhere."""

import sys

import pytest

from lessonpress.stages.load.names import is_free_address


@pytest.mark.parametrize("slug", ["con", "AUX", "com1", "nul.data", "etc."])
def test_windows_refuses_a_folder_name_that_it_could_not_make(monkeypatch, slug):
    monkeypatch.setattr(sys, "platform", "linux")
    assert is_free_address("trees", slug)
    monkeypatch.setattr(sys, "platform", "win32")
    assert not is_free_address("trees", slug)
    assert is_free_address("trees", "contents")
