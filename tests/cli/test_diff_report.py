"""The report, opened from its folder in headless Chromium."""

import os
import shlex
import shutil
import struct
import unicodedata

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from report_page import DESKTOP, PHONES, Page, webdriver

Keys = webdriver.Keys
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait

AWKWARD = "<img src=x onerror=alert(1)> #%20&<!--<script>{{results}}.png"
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


@pytest.fixture
def page(chromium):
    page = Page(chromium)
    page.emulate(DESKTOP)
    yield page
    page.script("localStorage.clear()")
    chromium.get("about:blank")
    assert chromium.get_log("browser") == []


def draw(path, spot=0, size=(300, 200), color="teal", **options):
    image = Image.new("RGB", size, color)
    image.paste("white", (100, 50, 100 + spot, 50 + spot))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def compare(pixcl, page):
    """Compares the folders old and new, and opens the report."""

    def compare(*options, status=1):
        pixcl("diff", "old", "new", "--report", "report", *options, status=status)
        return page.open(pixcl.folder / "report")

    return compare


@pytest.fixture
def report(pixcl, page):
    for name in WORST_FIRST:
        draw(pixcl.folder / "old" / name)
        draw(
            pixcl.folder / "new" / name, {"large.png": 90, AWKWARD: 30, "small.png": 2}.get(name, 0)
        )
    (pixcl.folder / "old/added.png").unlink()
    (pixcl.folder / "new/broken.png").write_text("no picture")
    pixcl("diff", "old", "new", "--report", "written", status=2)
    # As a CI artifact is, it is taken away from what was compared.
    (pixcl.folder / "old").rename(pixcl.folder / "baselines")
    (pixcl.folder / "new").rename(pixcl.folder / "shots")
    return page.open((pixcl.folder / "written").rename(pixcl.folder / "it's moved"))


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


def run_command(pixcl, page, status=0):
    program, *words = shlex.split(page.find("#command").get_property("value"))
    assert program == "pixcl"
    return pixcl(*words, status=status)


def test_a_review_by_key_is_kept_and_applied(pixcl, report):
    old = (pixcl.folder / "baselines").rename(pixcl.folder / "old")
    before, shots = contents(old), contents(pixcl.folder / "shots")
    report.press("y")
    assert report.text("#name") == "broken.png"
    report.press("j", "x", "y", "y", "y", "kk", "y")
    report.browser.refresh()
    assert report.text("#name") == "small.png"
    marks = report.script(
        "return [...document.querySelectorAll('.row')].map(r => r.dataset.status)"
    )
    assert marks == ["unreadable", "rejected", "accepted", "changed", "accepted", "same"]
    report.press("u")
    assert report.text("#tally") == "2 accepted, 1 rejected, 1 undecided."
    report.find("#copy").click()
    assert report.text("#copy") == "Copied"
    run_command(pixcl, report)
    assert contents(old) == before | {name: shots[name] for name in (AWKWARD, "added.png")}


def test_a_key_that_is_held_decides_once(report):
    report.press("j")
    for again in (False, True, True):
        report.command(
            "Input.dispatchKeyEvent", {"type": "keyDown", "key": "y", "autoRepeat": again}
        )
    assert report.text("#apply") == "Apply 1"


def test_after_a_rerun(pixcl, compare):
    for name, spot in {"a.png": 30, "b.png": 20, "c.png": 10}.items():
        draw(pixcl.folder / "old" / name)
        draw(pixcl.folder / "new" / name, spot)
    page = compare()
    page.press("yyyu")
    draw(pixcl.folder / "new/b.png", 21)
    draw(pixcl.folder / "new/0.png", color="red")
    pixcl("diff", "old", "new", "--report", "report", status=1)
    assert "reload" in run_command(pixcl, page, status=2).stderr

    # The tab that is still open can show its own pictures or none, but never another's.
    source = page.script("return results.pairs.map(pair => pair.pictures.test)")
    assert (page.folder / source[0]).read_bytes() == (pixcl.folder / "new/a.png").read_bytes()
    assert not (page.folder / source[1]).exists()
    page.browser.refresh()
    page.find("#filters [data-status=accepted]").click()
    assert page.rows() == ["a.png", "c.png"]


@pytest.fixture
def two_thousand(pixcl, compare):
    for side, color in {"old": "teal", "new": "red"}.items():
        draw(pixcl.folder / f"{side}.png", size=(8, 8), color=color)
        (pixcl.folder / side).mkdir()
        for i in range(2000):
            shutil.copy(pixcl.folder / f"{side}.png", pixcl.folder / side / f"<b>{i:04}.png")
    return compare()


def test_two_thousand_pairs(pixcl, compare, two_thousand):
    page = two_thousand
    page.find("#filters [data-status=undecided]").click()
    page.press("x", Keys.END, "x")
    assert page.text("#name") == "<b>1998.png"
    assert len(page.rows()) < 50
    page.press("u")
    page.find("#accept-rest").click()
    assert ":2-1999 " in page.find("#command").get_property("value")
    run_command(pixcl, page)
    assert compare().text("#filters [data-status=rejected]") == "2 rejected"
    assert page.text("#filters [data-status=same]") == "1,998 same"


@pytest.mark.parametrize(("size", "theme"), [(PHONES[0], "light"), (PHONES[1], "dark")], ids=str)
def test_two_thousand_pairs_on_a_phone(two_thousand, size, theme):
    page = two_thousand
    page.emulate(size, theme)
    page.open(page.folder).tap("#open-list")
    page.script("arguments[0].scrollTop = 1e6", page.find("#list"))
    assert len(page.settle().rows()) < 50
    page.tap("#row-1999")
    assert page.text("#name") == "<b>1999.png"
    page.tap("#previous")
    assert page.text("#name") == "<b>1998.png"


def test_scattered_pixels_on_a_tall_page(pixcl, compare):
    spots = [(37 + 113 * i, 400 + 931 * i) for i in range(10)]
    draw(pixcl.folder / "old/tall.png", size=(1280, 9000))
    image = Image.open(pixcl.folder / "old/tall.png")
    for spot in spots:
        image.putpixel(spot, (255, 0, 255))
    (pixcl.folder / "new").mkdir()
    image.save(pixcl.folder / "new/tall.png")
    page = compare()
    assert page.text("#changes") == "10 areas"
    for number, (x, y) in enumerate(spots, 1):
        page.press("n")
        assert page.text("#changes") == f"{number} of 10"
        assert page.centre() == pytest.approx((x + 0.5, y + 0.5), abs=0.1)
    assert page.color_at("#test") == (255, 0, 255)
    page.press("n", "p", "p")
    assert page.text("#changes") == "9 of 10"


def test_links(pixcl, compare):
    for spot, name in enumerate(["deep/é 1.png", "100%.png", "other.png"], 1):
        draw(pixcl.folder / "old" / name)
        draw(pixcl.folder / "new" / name, spot)
    page = compare()
    for link, name in {"#deep/é 1.png": "deep/é 1.png", "#100%.png": "100%.png"}.items():
        page.press("/", "other", Keys.ENTER)
        assert page.open(page.folder, link).text("#name") == name
        assert len(page.rows()) == 3
    assert page.open(page.folder, "#deep%2F%C3%A9%201.png").text("#name") == "deep/é 1.png"
    for _ in "opened", "reloaded":
        page.open(page.folder, "#<i>gone.png")
        assert page.text("#note") == "This report has no pair named <i>gone.png"
        assert not page.figures()
        assert not page.find("#accept").is_enabled()
        page.browser.refresh()


def test_the_filter_survives_and_clears(pixcl, compare):
    names = [unicodedata.normalize("NFD", "Café.png"), "thé.png", "water.png"]
    for name in names:
        draw(pixcl.folder / "old" / name)
        draw(pixcl.folder / "new" / name, 1)
    page = compare()
    page.press("/", "café")
    assert page.rows() == names[:1]

    def leave_and_return():
        page.browser.get("about:blank")
        page.browser.back()

    def follow_a_link_and_return():
        page.open(page.folder, "#water.png").browser.back()

    for action in page.browser.refresh, leave_and_return, follow_a_link_and_return:
        action()
        assert page.settle().find("#search").get_property("value") == "café"
        assert page.rows() == [page.text("#name")] == names[:1]
    page.press("/", unicodedata.normalize("NFD", "thé"))
    assert page.rows() == ["thé.png"]
    page.press(Keys.ESCAPE)
    assert page.find("#search").get_property("value") == ""
    assert page.rows() == names
    page.press("j")
    assert page.text("#name") == "water.png"


def test_why_a_pair_passed(pixcl, compare):
    changes = {
        "allowed.png": ((5, 5), (255, 0, 0), "1 different pixel: that many are allowed"),
        "faint.png": ((5, 5), (0, 129, 128), "under the threshold of 0.2"),
        "ignored.png": ((25, 5), (255, 0, 0), "only in ignored areas"),
        "same.png": ((5, 5), (0, 128, 128), "No difference."),
    }
    (pixcl.folder / "new").mkdir()
    for name, (place, color, _) in changes.items():
        draw(pixcl.folder / "old" / name)
        image = Image.open(pixcl.folder / "old" / name).convert("RGBA")
        image.putpixel(place, color)
        image.save(pixcl.folder / "new" / name)
    options = "--metric pixelmatch --threshold 0.2 --allow 3 --ignore 20,0,9,9"
    page = compare(*options.split(), status=0)
    assert "pixelmatch, threshold 0.2, 3 pixels allowed, 1 area ignored" in page.text("#run")
    for name, (_, _, note) in changes.items():
        assert note in page.open(page.folder, f"#{name}").text("#note")


def test_the_pixels_that_were_compared_are_shown(pixcl, compare):
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", struct.pack(">I", 100000))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for side, spot in {"old": 0, "new": 2}.items():
        draw(pixcl.folder / side / "both.png", spot, color=(90, 90, 90), pnginfo=gamma)
    draw(pixcl.folder / "old/one.png", color=(90, 90, 90), icc_profile=profile)
    draw(pixcl.folder / "new/one.png", color=(90, 90, 90), pnginfo=gamma)
    draw(pixcl.folder / "old/plain.png", color=(90, 90, 90))
    draw(pixcl.folder / "new/plain.png", 2, color=(90, 90, 90), pnginfo=gamma)
    page = compare()
    assert page.open(page.folder, "#both.png").color_at("#test") == (90, 90, 90)
    for pair in page.script("return results.pairs.filter(pair => pair.pictures.test)"):
        page.open(page.folder, f"#{pair['name']}").loaded("test")
        sides = [
            np.asarray(Image.open(page.folder / pair["pictures"][side]).convert("RGB"), int)
            for side in ("baseline", "test")
        ]
        assert np.abs(sides[0] - sides[1]).max() == pytest.approx(
            pair["max_difference"]["red"], abs=1
        )
        for side, pixels in zip(("#baseline", "#test"), sides, strict=True):
            assert page.color_at(side) == tuple(pixels[100, 150])


def test_a_page_without_its_pictures_says_so(pixcl, report):
    alone = pixcl.folder / "alone"
    alone.mkdir()
    shutil.copy(report.folder / "index.html", alone)
    report.open(alone, "#large.png")
    WebDriverWait(report, 20).until(lambda page: page.text("#note"))
    assert "needs the folder pixcl-pictures" in report.text("#note")
    assert all("FILE_NOT_FOUND" in entry["message"] for entry in report.browser.get_log("browser"))


def test_zoom_keeps_its_centre(report):
    report.press("jjj", "n")
    for keys in "+", "----", "+++", "2", "a", "1++":
        report.press(keys)
        assert report.centre() == pytest.approx((101, 51), abs=0.6), keys
    for size in (900, 600), *PHONES:
        report.emulate(size)
        assert report.settle().centre() == pytest.approx((101, 51), abs=0.2), size


def contrast(first, second):
    return abs(sum(first) - sum(second)) / 3


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_seam_and_the_icon_stand_out(report, theme):
    report.emulate(DESKTOP, theme)
    report.press("j", "+++")
    report.loaded("test")
    assert report.box("#test")["left"] - report.box("#baseline")["right"] >= 4
    assert contrast(report.color_at("#stage"), (0, 128, 128)) > 15
    report.press("/", "a")
    box = report.box("#clear")
    icon = report.screen().crop(
        [
            box[edge] + 5 * way
            for edge, way in (("left", 1), ("top", 1), ("right", -1), ("bottom", -1))
        ]
    )
    darkest, lightest = icon.convert("L").getextrema()
    assert lightest - darkest > 100
    assert (icon.convert("L").getpixel((0, 0)) < 128) == (theme == "dark")


@pytest.mark.parametrize("size", [DESKTOP, PHONES[0]], ids=str)
def test_a_long_name_keeps_its_end(pixcl, compare, page, size):
    name = "folder " * 20 + "/" + "a-very-long-name-" * 12 + "(firefox).png"
    draw(pixcl.folder / "old" / name)
    draw(pixcl.folder / "new" / name, 1)
    page.emulate(size)
    compare()
    for selector in "#name", ".row .file", ".row .folder":
        text, room = page.box(f"{selector} bdi"), page.box(selector)
        assert text["width"] > room["width"]
        assert text["right"] == pytest.approx(room["right"], abs=1)
        page.press("/")
        page.settle()


def assert_fit_for_fingers(page, size):
    boxes = page.script(
        "return [...document.querySelectorAll('button, input')]"
        ".filter(e => e.checkVisibility() && !e.closest('#filters'))"
        ".map(e => ({...e.getBoundingClientRect().toJSON(), name: e.id || e.textContent}))"
    )
    assert boxes
    for box in boxes:
        assert min(box["width"], box["height"]) >= 44, box
        assert min(box["left"], box["top"], size[0] - box["right"], size[1] - box["bottom"]) >= 0, (
            box
        )


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("size", PHONES, ids=str)
def test_a_review_on_a_phone(pixcl, report, size, theme):
    report.emulate(size, theme)
    report.open(report.folder).tap("#open-list")
    assert report.box("#list")["height"] > size[1] / 2
    assert_fit_for_fingers(report, size)
    report.tap("#row-2")
    report.tap("#previous")
    assert report.text("#name") == "large.png"
    assert report.box("#stage")["height"] > size[1] / 2
    assert_fit_for_fingers(report, size)

    width, (x, y), centre = report.picture_width("test"), report.middle("#test"), report.centre()
    report.touch(*([(x - half, y), (x + half, y)] for half in (20, 30, 40, 60)))
    assert report.picture_width("test") == pytest.approx(3 * width, rel=0.01)
    assert report.centre() == pytest.approx(centre, abs=1)

    for button in "#accept", "#next", "#reject", "#apply":
        report.tap(button)
    assert report.text("#tally") == "1 accepted, 1 rejected, 2 undecided."
    (pixcl.folder / "baselines").rename(pixcl.folder / "old")
    assert run_command(pixcl, report).stdout == "updated    old/large.png\n"
