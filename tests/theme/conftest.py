import pytest
from support.project import Project
from theme.sample import write_sample


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample course in both editions, on sale with one `key`. Tests do not change it."""
    project = Project(tmp_path_factory.mktemp("sample"))
    write_sample(project)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LESSONPRESS_SECRET", raising=False)
        project.command("keys", "new", "1", "--out", "keys.txt")
        project.key = (project.root / "keys.txt").read_text().strip()
        project.build()
        project.build("--instructor")
    project.instructor_site = project.root / "site-instructor"
    return project
