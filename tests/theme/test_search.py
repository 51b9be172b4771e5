import random

from playwright.sync_api import expect
from theme.actions import search, unlock

from lessonpress.formats.search import LESSONS_IN_A_SHARD
from lessonpress.formats.search.index import invert

FOUND = {  # a query, the title of its first result, and the first words marked there
    "leaf": ("Leaf", "Leaf"),
    "choos": ("Choosing a question", "Choosing"),
    "question": ("Choosing a question", "question"),
    "stumps": ("Ask one question", "stump"),
    "company  PHONE": ("A model made of questions", "phone"),
    "choosing surprise": ("Mixed groups", "surprise"),
    "1500 year": ("Ask one question", "1,500"),
    "42.0%": ("Ask one question", "42.0"),
    "80.7": ("Ask another", "80.7"),
    "min_samples": ("Ask one question", "min_samples"),
    "cafe": ("Reading a tree", "café"),
    "réad strasse": ("Reading a tree", "Reading"),
    "αθηνα": ("Reading a tree", "Αθήνα"),
    "決定木": ("Reading a tree", "決定木"),
    "問": ("Reading a tree", "問"),
    "<img src=x onerror=alert(1)>": ("Reading a tree", "img"),
}
# Answers, feedback, a comment, instructor's and paid text, and words that never meet.
NOT_FOUND = (
    "quiet",
    "churns",
    "drops",
    "unsaid",
    "cards hand",
    "acorn",
    "phone café",
    "木決",
    "(*",
)


def test_queries_find_the_right_passage(reader, sample):
    page = reader.open(sample.site, "")
    for query, (title, mark) in FOUND.items():
        first = search(page, query).first
        expect(first.locator("strong"), query).to_have_text(title)
        expect(first.locator("mark").first, query).to_have_text(mark.partition("_")[0])
    expect(page.locator("dialog img")).to_have_count(0)
    for query in (*NOT_FOUND, "<b>bold</b>"):
        assert search(page, query).count() == 0, query
        expect(page.get_by_role("status")).to_have_text(f"Nothing found for “{query}”.")


def test_search_works_by_keyboard_and_leads_to_the_part(reader, sample):
    page = reader.open(sample.site, "trees/three/")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    links = search(page, "tree")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(links.nth(1)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("searchbox")).to_be_hidden()
    page.keyboard.press("Control+k")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("refurbished\n")
    expect(page).to_have_url(reader.address(sample.site) + "trees/one/index.html#ask-another")


def test_paid_text_is_found_once_unlocked(reader, sample):
    page = reader.open(sample.site, "trees/two/")
    assert search(page, "acorn").count() == 0
    page.keyboard.press("Escape")
    unlock(page, sample.key)
    expect(search(page, "acorn")).to_contain_text(["An acorn is paid for"])
    assert search(page, "sapling").get_attribute("href").endswith("two/index.html#mixed-groups")
    assert search(page, "purer").count() == 0
    assert search(page, "choosing").count() == 1


def test_a_shard_that_fails_is_reported_and_tried_again(reader, sample):
    page = reader.open(sample.site, "")
    page.route("**/*.index.js*", lambda route: route.abort())
    assert search(page, "leaf").count() == 0
    expect(page.get_by_role("status")).to_contain_text("could not be searched")
    page.unroute_all()
    assert search(page, "leaf").count() > 0
    reader.faults[:] = [fault for fault in reader.faults if "ERR_FAILED" not in fault]


def test_an_edit_changes_one_shard_and_results_come_from_all(reader, project):
    def shards():
        project.build()
        return {path: data for path, data in project.files().items() if "search/" in path}

    for number in range(1, LESSONS_IN_A_SHARD + 2):
        project.lesson("An oak.", name=f"{number}-lesson-{number}")
    before = shards()
    project.lesson("An oak, oak, oak.", name=f"{number}-lesson-{number}")
    changed = {path.split("/")[-1] for path, data in shards().items() if before[path] != data}
    assert changed == {"shards.js", "trees.2.index.js", "trees.2.text.js"}
    page = reader.open(project.site, "")
    links = search(page, "oak")
    assert f"lesson-{number}/" in links.first.get_attribute("href")
    expect(page.get_by_role("status")).to_have_text(f"{number} results")
    page.get_by_role("button", name="Show more").click()
    expect(links).to_have_count(20)


def test_the_browser_and_the_index_agree_on_what_a_word_is(reader, sample):
    page = reader.open(sample.site, "")
    search(page, "leaf")
    letters = "aZéÉßİıŁøΣςάЙё木のカ한กั่אָبَकिँ²ﬁ½１ 000123,,..-_'’%\u00ad\u00a0、。・"
    chance = random.Random(4)
    texts = ["".join(chance.choices(letters, k=12)) for _ in range(300)]
    read = "texts => texts.map((text) => Lessonpress.searchWords.terms(text).map((t) => t.word))"
    for text, words in zip(texts, page.evaluate(read, texts), strict=True):
        assert set(words) == set(invert([text]).words.split()), text
