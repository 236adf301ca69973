"""The page as a reader meets it, in Chromium."""

import pytest

import sonocline

SHOWN = """() => [...new Set([...document.querySelectorAll("[data-step]")]
    .filter((part) => getComputedStyle(part).display !== "none")
    .map((part) => part.dataset.step))]"""


@pytest.fixture(scope="module")
def address(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    name = "<img src=x onerror=alert(1)> & </script>.nc"
    sonocline.write(result("grid").assign_attrs(source=name), path)
    return path.as_uri()


@pytest.fixture
def visit(browser, address):
    """Open the page. Afterwards, it must have asked for nothing else and logged nothing."""
    pages, trouble = [], []

    def open_page(**settings):
        page = browser.new_page(offline=True, **settings)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble


def test_buttons_keys_and_slider_step_through_the_months(visit):
    page = visit()

    def state():
        return page.evaluate(SHOWN), set(page.locator(".step-name").all_inner_texts())

    months = [(["0"], {"January 2008"}), (["1"], {"February 2008"}), (["2"], {"March 2008"})]
    assert state() == months[0]
    page.click("#later")
    assert state() == months[1]
    for _ in range(2):  # the second press is past the end
        page.keyboard.press("ArrowRight")
        assert state() == months[2]
    page.click("#earlier")
    assert state() == months[1]
    page.fill("#slider", "0")
    assert state() == months[0]
    page.press("#slider", "ArrowRight")
    assert state() == months[1]


def test_a_step_changes_the_map_on_screen(visit):
    page = visit()
    chart = page.get_by_role("img", name="Departure at the surface")
    before = chart.screenshot()
    page.keyboard.press("ArrowRight")
    assert chart.screenshot() != before


def test_without_javascript_one_month_shows_and_no_dead_controls(visit):
    page = visit(java_script_enabled=False)
    assert page.evaluate(SHOWN) == ["0"]
    assert not page.is_visible("#stepper")
    assert page.is_visible("h3 .step-name >> nth=0")


def test_a_phone_needs_no_sideways_scrolling_and_names_stay_text(visit):
    page = visit(viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("svg").first.bounding_box()["width"] > 300
    assert page.locator(".simulated").bounding_box()["y"] < 50
    assert "<img src=x onerror=alert(1)> & </script>.nc" in page.inner_text("footer")


def test_print_keeps_the_chosen_month_and_drops_the_controls(visit):
    page = visit()
    page.click("#later")
    page.emulate_media(media="print")
    assert not page.is_visible("#stepper")
    assert page.evaluate(SHOWN) == ["1"]
