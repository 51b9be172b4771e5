import pytest
from paywall.seller import Seller


@pytest.fixture
def seller(tmp_path, monkeypatch):
    monkeypatch.delenv("LESSONPRESS_SECRET", raising=False)
    return Seller(tmp_path / "shop")
