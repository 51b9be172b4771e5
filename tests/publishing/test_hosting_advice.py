"""What `check` says of a site that is sound, but may not sell or deploy."""


def test_a_wall_needs_a_way_to_buy(project):
    project.lesson("::: pro\nPaid words.\n:::")
    status, printed = project.command("check", "--strict")
    assert (status, "no way to buy" in printed) == (1, True)
    for path, text in [
        ("content/site.yml", "title: Shop\nbuy_url: https://example.com/buy\n"),
        ("content/site.yml", "title: Shop  # lessonpress: ignore\n"),
        ("templates/pages/plans.html", '{% extends "base.html" %}'),
    ]:
        project.write("content/site.yml", "title: Shop\n")
        project.write(path, text)
        assert project.command("check", "--strict")[0] == 0


def test_a_file_over_25_mib_is_named_where_it_is_used(project):
    project.write("content/site.yml", "title: Shop\nbuy_url: https://example.com/buy\n")
    project.lesson("[Fits](fits.mp4)\n\n::: pro\n[Talk](talk.mp4)\n:::")
    project.write("content/trees/fits.mp4", bytes(25 * 2**20))
    project.write("content/trees/talk.mp4", bytes(27_000_000))
    project.write("templates/static/data.bin", bytes(27_000_000))
    status, printed = project.command("check")
    assert status == 0
    assert "01-one.md:7: content/trees/talk.mp4 is 25.7 MiB" in printed
    assert "site/data.bin is 25.7 MiB" in printed
    assert "2 pieces of advice" in printed
