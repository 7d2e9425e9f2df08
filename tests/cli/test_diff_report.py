"""The report, opened from its folder in headless Chromium."""

import os
import shutil

import pytest
from PIL import Image

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys

AWKWARD = "<img src=x onerror=alert(1)> #%20&<!--<script>.png"
WORST_FIRST = ["broken.png", "large.png", AWKWARD, "small.png", "added.png", "same.png"]


@pytest.fixture(scope="module")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = "headless disable-gpu disable-quic disable-component-update window-size=1300,900"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def open(self, folder):
        self.browser.get((folder / "index.html").as_uri())
        return self

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def rows(self):
        return self.script("return [...document.querySelectorAll('.row')].map(r => r.title)")

    def figures(self):
        return [n for n in ("baseline", "test", "overlay") if self.find(f"#{n}").is_displayed()]

    def picture_width(self, figure):
        """On the screen, once it has loaded."""
        return self.script(
            "const image = arguments[0];"
            "return image.decode().then(() => image.getBoundingClientRect().width)",
            self.find(f"#{figure} img"),
        )


@pytest.fixture
def page(chromium):
    yield Page(chromium)
    assert chromium.get_log("browser") == []


@pytest.fixture
def report(pixcl, page):
    for side in ("old", "new"):
        (pixcl.folder / side).mkdir()
        for name in WORST_FIRST:
            image = Image.new("RGB", (300, 200), "teal")
            spot = {"large.png": 90, AWKWARD: 30, "small.png": 2}.get(name, 0) * (side == "new")
            image.paste("white", (100, 50, 100 + spot, 50 + spot))
            image.save(pixcl.folder / side / name)
    (pixcl.folder / "old/added.png").unlink()
    (pixcl.folder / "new/broken.png").write_text("no picture")
    pixcl("diff", "old", "new", "--report", "written", status=2)
    # It must need nothing outside its folder.
    shutil.rmtree(pixcl.folder / "old")
    shutil.rmtree(pixcl.folder / "new")
    return page.open((pixcl.folder / "written").rename(pixcl.folder / "moved"))


def test_order_and_keyboard(report):
    assert report.rows() == WORST_FIRST
    assert "new/broken.png" in report.find("#note").text
    for name in WORST_FIRST[1:]:
        report.press("j")
        assert report.find("#name").text == name
    report.press(Keys.HOME, Keys.DOWN, Keys.DOWN)
    report.browser.refresh()
    assert report.find("#name").text == AWKWARD
    assert "900 (1.50%)" in report.find("#facts").text


def test_views(report):
    report.press("j")
    assert report.figures() == ["baseline", "test"]
    assert report.find("#test").location["x"] > report.find("#baseline").location["x"]

    report.find("button[data-view=swipe]").click()
    assert report.find("#test").location == report.find("#baseline").location
    clip = report.find("#test").value_of_css_property("clip-path")
    webdriver.ActionChains(report.browser).drag_and_drop_by_offset(
        report.find("#divider"), 90, 0
    ).perform()
    assert report.find("#test").value_of_css_property("clip-path") != clip

    report.press("3")
    assert report.find("#test").value_of_css_property("animation-name") == "blink"
    report.press("4")
    assert report.figures() == ["overlay"]
    assert report.picture_width("overlay") == 300

    report.press(Keys.END, "k")
    assert report.find("#status").text == "added"
    assert report.figures() == ["baseline", "test"]
    assert report.picture_width("test") == 300


def test_zoom_to_single_pixels(report):
    report.press("jjj", "c")
    assert report.picture_width("baseline") == report.picture_width("test") == 300 * 32
    assert report.find("#test img").value_of_css_property("image-rendering") == "pixelated"
    point = webdriver.ActionChains(report.browser)
    point.move_to_element_with_offset(report.find("#test"), 10, -10).perform()
    assert report.find("#position").text == "x 101, y 50"
    report.press("a+")
    assert report.find("#actual").text == "200%"


def test_filters(report):
    report.find("#filters [data-status=changed]").click()
    assert report.rows() == WORST_FIRST[1:4]
    report.press("/", "SMA")
    assert report.rows() == ["small.png"]
    assert report.find("#name").text == "small.png"
    report.press("jk")
    assert report.rows() == []
    assert report.find("#note").text == "No pair passes the filter."


def test_theme(report):
    before = report.find("body").value_of_css_property("background-color")
    report.press("t")
    assert report.find("body").value_of_css_property("background-color") != before


def test_only_the_rows_in_sight_are_drawn(pixcl, page):
    shots = pixcl.folder / "shots"
    shots.mkdir()
    Image.new("L", (4, 4)).save(shots / "0000.png")
    for i in range(1, 5000):
        (shots / f"{i:04}.png").hardlink_to(shots / "0000.png")
    pixcl("diff", shots, shots, "--report", "report")
    page.open(pixcl.folder / "report").press(Keys.END)
    assert page.rows()[-1] == page.find("#name").text == "4999.png"
    assert len(page.rows()) < 50
