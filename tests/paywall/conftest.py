import pytest
from paywall.course import write_course
from paywall.seller import Seller
from support.project import Project


@pytest.fixture(scope="session", autouse=True)
def no_secret_from_the_shell():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LESSONPRESS_SECRET", raising=False)
        yield


@pytest.fixture
def seller(tmp_path):
    return Seller(tmp_path / "shop")


@pytest.fixture(scope="session")
def sold(tmp_path_factory):
    """The whole course, built with two live keys and a revoked one. Tests do not change it."""
    project = Project(tmp_path_factory.mktemp("sold"))
    write_course(project)
    seller = Seller(project.root)
    *project.keys, project.revoked = seller.mint(3)
    seller.keys("revoke", project.revoked)
    project.build()
    return project


@pytest.fixture
def small(project):
    """One lesson with a paid part and no script, for tests that build again and again."""
    project.lesson("Free words.\n\n::: pro\n## Paid part\n\nPaid words.\n:::")
    project.seller = Seller(project.root)
    return project
