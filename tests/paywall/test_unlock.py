import os
import shutil

import pytest
from paywall.buyer import Buyer
from playwright.sync_api import expect
from support.audits import violations

from lessonpress.paywall.licence import grouped, mint

SAVED = "Object.entries(localStorage).filter(([name]) => name.startsWith('lessonpress:key'))"


def enter(page, key):
    wall = page.locator(".wall").first
    if not wall.get_by_label("Licence key").is_visible():
        wall.get_by_text("I have a key").click()
    wall.get_by_label("Licence key").fill(key)
    wall.get_by_role("button", name="Unlock").click()


def unlock(reader, project, key, **options):
    page = reader.open(project.site, **options)
    enter(page, key)
    expect(page.locator(".wall")).to_have_count(0, timeout=20_000)
    return page


def expect_message(page, words):
    expect(page.locator(".wall [role=alert]").first).to_contain_text(words, timeout=20_000)


def forgive_failed_requests(reader):
    reader.faults[:] = [fault for fault in reader.faults if "Failed to load resource" not in fault]


@pytest.fixture
def selling(small):
    small.key, small.spare = small.seller.mint(2)
    small.build()
    return small


def test_one_entry_makes_paid_text_work_like_free_text(reader, sold):
    page = reader.open(sold.site)
    page.evaluate("document.addEventListener('lessonpress:unlocked', () => window.told = true)")
    assert page.evaluate("Lessonpress.unlocked") is False
    expect(page.locator(".wall li")).to_have_text(["Part 2 Paid part", "Part 3 Second paid part"])
    requests = []
    page.on("request", lambda request: requests.append(request))
    enter(page, f" {sold.keys[0].lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} ")
    expect(page.locator(".wall")).to_have_count(0, timeout=20_000)
    expect(page.locator(".key-welcome")).to_be_focused()
    assert page.evaluate("Promise.all([Lessonpress.unlocked, window.told])") == [True, True]
    expect(page.locator("h2 .part-number")).to_have_text([f"Part {n}" for n in (1, 2, 3, 4)])
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    assert len(ids) == len(set(ids))
    for mark in page.locator(".note-mark a").all():
        assert mark.get_attribute("href")[1:] in ids
    expect(page.locator(".paid math").first).to_be_visible()
    expect(page.locator(".term-card [data-paid]")).to_contain_text("paidpruning")

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        picture = page.locator(f"#figure-paid_plot .only-{scheme}")
        picture.scroll_into_view_if_needed()
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    page.locator(".paid .slider input").press("End")
    expect(page.locator(".paid .slider-state")).to_contain_text("paidrow3")
    page.locator("#tree-paid_tree").get_by_role("button", name="Next").click()
    expect(page.locator("#tree-paid_tree [aria-current=step]")).to_contain_text("paidnextstep")
    quiz = page.locator(".paid .quiz").first
    quiz.get_by_label("paidwrong").check()
    quiz.get_by_role("button", name="Check").click()
    expect(quiz.get_by_text("paidfeedback")).to_be_visible()
    page.locator("a.term", has_text="paidterm").click()
    expect(page.locator(".term-card:popover-open")).to_contain_text("paidmeaning")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("link", name="The data").click()
    assert download.value.suggested_filename == "canary1paiddata.csv"
    assert download.value.path().read_text() == "canary1paiddatum"
    sent = [request for request in requests if request.url.startswith("http")]
    assert all(request.method == "GET" and "?" not in request.url for request in sent)

    page.goto(reader.address(sold.site) + "trees/glossary/")
    expect(page.locator("dt", has_text="pruning")).to_be_visible()


def test_the_notebook_is_for_key_holders(reader, sold):
    page = reader.open(sold.site)
    page.locator(".download a").click()
    expect(page.locator(".wall").first).to_be_in_viewport()
    enter(page, sold.keys[0])
    expect(page.locator(".wall")).to_have_count(0, timeout=20_000)
    with page.expect_download() as download:
        page.locator(".download a").click()
    assert download.value.suggested_filename == "one.ipynb"
    assert "paidprose" in download.value.path().read_text("utf-8")


def test_search_finds_paid_words_only_with_a_key(reader, sold):
    page = reader.open(sold.site)
    for found in (0, 1):
        page.locator(".search-button").click()
        page.get_by_role("searchbox").fill("canary1paidwhole"[: 15 + found])
        expect(page.locator(".search [role=status]")).to_contain_text(["No", "1"][found])
        expect(page.locator(".search li")).to_have_count(found)
        if not found:
            page.evaluate("document.querySelector('dialog[open]').close()")
            enter(page, sold.keys[0])
            expect(page.locator(".wall")).to_have_count(0, timeout=20_000)


def test_later_pages_open_without_a_flash_until_the_key_is_forgotten(reader, sold):
    page = unlock(reader, sold, sold.keys[1])
    held = []
    page.route("**/slots.bin", lambda route: held.append(route))
    # With animations stopped, the wall cannot give up waiting on a slow machine.
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    with page.expect_request("**/slots.bin"):
        page.goto(reader.address(sold.site) + "trees/one/#second-paid-part")
        page.reload()
    assert page.locator(".wall").count() == 3
    assert not page.locator(".wall").first.is_visible()
    page.unroute("**/slots.bin")
    page.goto(reader.address(sold.site) + "trees/three/")
    expect(page.locator(".prose")).to_contain_text("paidwhole")
    page.goto(reader.address(sold.site) + "trees/one/#figure-paid_plot")
    expect(page.locator("#figure-paid_plot")).to_be_in_viewport()
    page.get_by_role("button", name="Forget key").click()
    expect(page.locator(".wall").first).to_be_visible()
    assert page.evaluate(SAVED) == []


def test_a_paid_picture_opened_by_itself_cannot_act_for_the_site(reader, sold):
    page = unlock(reader, sold, sold.keys[0])
    address = page.locator("img[src][data-paid-src$='picture.svg']").get_attribute("src")
    tab = page.context.new_page()
    tab.goto(address)
    assert tab.evaluate("origin") == "null"
    assert page.evaluate("localStorage.ran") is None
    reader.faults.clear()  # the picture's script is denied storage


def test_each_wrong_key_gets_its_own_message(reader, sold):
    page = reader.open(sold.site)
    key = sold.keys[0]
    for typed, words in [
        (key[:-1] + ("2" if key[-1] != "2" else "3"), "mistyped"),
        (grouped(mint()), "not recognised"),
        ("--", "mistyped"),
        (sold.revoked, "revoked"),
        ("<b>é</b>", "mistyped"),
    ]:
        enter(page, typed)
        expect_message(page, words)
    assert page.evaluate(SAVED) == []
    page.context.set_offline(True)
    enter(page, key)
    expect_message(page, "offline")
    forgive_failed_requests(reader)


def test_a_shops_own_key_works(reader, selling):
    selling.write("shop.txt", "QW7NX-4KD9P-ZH2TM-B6UVO")
    selling.seller.keys("import", "shop.txt")
    selling.build()
    page = reader.open(selling.site)
    enter(page, "QW7NX-4KD9P-ZH2TM-B6UVA")
    expect_message(page, "not recognised")
    enter(page, "qw7nx–4kd9p–zh2tm–b6uvo")
    expect(page.locator(".prose")).to_contain_text("Paid words.")


def test_a_saved_key_follows_rotation_and_new_keys_until_it_is_revoked(reader, selling):
    page = unlock(reader, selling, selling.key)
    saved = page.evaluate(SAVED)
    for command in (["rotate-secret"], ["new", "1", "--out", "more.txt"]):
        selling.seller.keys(*command)
        selling.build()
        read = "Lessonpress.load('trees/one/paid-1.html', true).then(file => file.text())"
        assert "Paid words." in page.evaluate(read)  # in a page that was left open
        page.reload()
        expect(page.locator(".prose")).to_contain_text("Paid words.")
    selling.seller.keys("revoke", selling.key)
    selling.build()
    page.reload()
    expect_message(page, "revoked")
    assert page.evaluate("Lessonpress.unlocked") is False
    assert page.evaluate(SAVED) == saved
    enter(page, selling.spare)
    expect(page.locator(".prose")).to_contain_text("Paid words.")
    forgive_failed_requests(reader)


def test_a_host_that_keeps_old_files_gives_buyers_the_new_edition(reader, selling, tmp_path):
    host = tmp_path / "host"
    shutil.copytree(selling.site, host)
    for path in (host / "pro").rglob("*.bin"):
        os.utime(path, (1e9, 1e9))  # a browser keeps an old file for long without asking again
    tabs = [reader.open(host) for _ in range(2)]
    for tab, key in zip(tabs, (selling.key, selling.spare), strict=True):
        enter(tab, key)
        expect(tab.locator(".prose")).to_contain_text("Paid words.")
    buyer, refunded = tabs
    left_open = buyer.context.new_page()
    left_open.goto(buyer.url)
    expect(left_open.locator(".prose")).to_contain_text("Paid words.")
    selling.seller.keys("revoke", selling.spare)
    selling.lesson("Free words.\n\n::: pro\n## Paid part\n\nNew words.\n:::")
    selling.build()
    shutil.copytree(selling.site, host, dirs_exist_ok=True)
    buyer.goto(f"{buyer.url}index.html")
    expect(buyer.locator(".prose")).to_contain_text("New words.")
    read = "Lessonpress.load('trees/one/paid-1.html', true).then(f => f.text(), e => e.message)"
    assert "New words." in left_open.evaluate(read)
    assert refunded.evaluate(read) == "key_revoked"


def test_stale_slots_are_fetched_again(reader, selling):
    stale = selling.files()["pro/slots.bin"]
    (key,) = selling.seller.mint(1, "more.txt")
    selling.build()
    page = reader.open(selling.site)
    page.route("**/slots.bin", lambda route: route.fulfill(body=stale), times=1)
    enter(page, key)
    expect(page.locator(".prose")).to_contain_text("Paid words.")


def test_a_damaged_file_gets_a_message_and_erases_nothing(reader, selling):
    page = unlock(reader, selling, selling.key)
    saved = page.evaluate(SAVED)
    page.route("**/*.bin", lambda route: route.continue_())  # this turns the browser's cache off
    for pattern in ("slots.bin", "*/*.bin"):
        files = {path: path.read_bytes() for path in (selling.site / "pro").glob(pattern)}
        for spoil in (
            lambda path, data: path.unlink(),
            lambda path, data: path.write_bytes(data[:-9]),
            lambda path, data: path.write_bytes(data[:24] + data[24:].swapcase()),
            lambda path, data: path.write_text("<h1>A host's own error page</h1>"),
        ):
            for path, data in files.items():
                spoil(path, data)
            page.reload()
            expect_message(page, "updating")
            assert page.evaluate(SAVED) == saved
        for path, data in files.items():
            path.write_bytes(data)
        page.get_by_role("button", name="Unlock").click()  # the saved key is already filled in
        expect(page.locator(".prose")).to_contain_text("Paid words.")
    forgive_failed_requests(reader)


def test_a_missing_picture_says_so(reader, selling):
    selling.write("content/trees/a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    selling.lesson("::: pro\n![A picture](a.svg)\n:::")
    selling.build()
    page = reader.open(selling.site)
    address = Buyer(selling.files().get, selling.key).address("trees/one/files/a.svg")
    (selling.site / address).unlink()
    enter(page, selling.key)
    expect(page.locator(".key-problem")).to_contain_text("updating")
    forgive_failed_requests(reader)


def test_refused_storage_still_unlocks_the_page(reader, selling):
    page = reader.open(selling.site)
    page.evaluate("Object.defineProperty(window, 'localStorage', {get() { throw Error() }}) && 0")
    enter(page, selling.key)
    expect(page.locator(".key-welcome")).to_contain_text("would not save")
    expect(page.locator(".prose")).to_contain_text("Paid words.")


def test_without_webcrypto_or_from_disk_the_reader_is_sent_to_https(reader, selling):
    page = reader.open(selling.site)
    page.evaluate("Object.defineProperty(crypto, 'subtle', {value: undefined}) && 0")
    enter(page, selling.key)
    expect_message(page, "HTTPS")
    page.goto((selling.site / "trees/one/index.html").as_uri())
    enter(page, selling.key)
    expect_message(page, "HTTPS")


def test_the_wall_reads_without_javascript(reader, sold):
    page = reader.open(sold.site, "trees/three/", java_script_enabled=False)
    expect(page.get_by_text("Wholly paid part").last).to_be_visible()
    expect(page.get_by_role("link", name="Get Pro")).to_be_visible()
    expect(page.get_by_text("I have a key")).to_be_hidden()


def test_the_wall_is_accessible_on_a_phone(reader, sold):
    page = reader.open(sold.site, width=360, bypass_csp=True)
    enter(page, "wrong")
    expect_message(page, "mistyped")
    assert violations(page, ".wall") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_parts_on_a_wall_are_not_being_read(reader, sold):
    page = reader.open(sold.site)
    page.evaluate("""() => new Promise((done) => {
      document.querySelector("main").style.paddingTop = "200vh";
      addEventListener("scroll", done);
      scrollTo({ top: 1e6, behavior: "instant" });
    })""")
    expect(page.locator(".parts a[aria-current]")).to_have_count(1)
    page.locator(".wall").first.evaluate("(wall) => wall.scrollIntoView({ behavior: 'instant' })")
    expect(page.locator(".parts a[aria-current]")).to_have_text("Free part")
