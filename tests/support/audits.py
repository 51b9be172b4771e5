"""What any page must pass in a browser: axe's accessibility rules, and a layout that stays put."""

from axe_playwright_python.sync_playwright import Axe

_AXE = Axe().axe_script
# Only the violations cross over from the browser; a whole report takes longer than the audit.
_RUN = """async ([within, options]) => (await axe.run(within ?? document, options)).violations
  .map((rule) => `${rule.id}: ${rule.nodes.map((node) => node.html).join(" ")}`)"""
_SHIFT = """() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  resolve(observer.takeRecords().reduce((sum, shift) => sum + shift.value, 0));
})))"""


def violations(page, within=None, **options):
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    return page.evaluate(_RUN, [within, {"resultTypes": ["violations"], **options}])


def layout_shift(page):
    """Since the page began to load."""
    return page.evaluate(_SHIFT)


def late_script_shift(page, address):
    """What the script moves when it comes after the whole page has been drawn."""
    held = []
    page.route("**/site.js*", lambda route: held.append(route), times=1)
    page.goto(address, wait_until="commit")
    page.locator(".site-footer").wait_for()
    before = layout_shift(page)
    held.pop().continue_()
    page.wait_for_load_state()
    return layout_shift(page) - before
