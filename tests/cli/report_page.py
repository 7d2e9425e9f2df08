"""Drives the report in a browser, by key and by touch."""

import io

import pytest
from PIL import Image

webdriver = pytest.importorskip("selenium.webdriver")

DESKTOP, PHONES = (1300, 800), [(375, 667), (667, 375)]


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script
        self.command = browser.execute_cdp_cmd

    def emulate(self, size, theme="light"):
        touch = size != DESKTOP
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": touch}
        self.command("Emulation.setDeviceMetricsOverride", screen)
        self.command("Emulation.setTouchEmulationEnabled", {"enabled": touch})
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.command("Emulation.setEmulatedMedia", {"features": features})

    def open(self, folder, link=""):
        self.folder = folder
        self.browser.get((folder / "index.html").as_uri() + link)
        return self.settle()

    def settle(self):
        frame = "new Promise(requestAnimationFrame)"
        self.script(f"return {frame}.then(() => {frame})")
        return self

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).text

    def box(self, selector):
        return self.script("return arguments[0].getBoundingClientRect()", self.find(selector))

    def middle(self, selector):
        box = self.box(selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def touch(self, *moments):
        """Each moment has the places of the fingers."""
        for index, places in enumerate([*moments, []]):
            kind = "touchEnd" if not places else "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]
            self.command("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.settle()

    def tap(self, selector):
        self.touch([self.middle(selector)])

    def centre(self):
        """The point of the test picture that is in the middle of its pane."""
        width = self.script("return arguments[0].naturalWidth", self.loaded("test"))
        picture, (x, y) = self.box("#test img"), self.middle("#test")
        zoom = picture["width"] / width
        return (x - picture["x"]) / zoom, (y - picture["y"]) / zoom

    def screen(self):
        return Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")

    def color_at(self, selector):
        return self.screen().getpixel(tuple(map(int, self.middle(selector))))

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def rows(self):
        return self.script("return [...document.querySelectorAll('.row')].map(r => r.title)")

    def figures(self):
        return [n for n in ("baseline", "test", "overlay") if self.find(f"#{n}").is_displayed()]

    def loaded(self, figure):
        image = self.find(f"#{figure} img")
        self.script("return arguments[0].decode()", image)
        return image

    def picture_width(self, figure):
        self.loaded(figure)
        return self.box(f"#{figure} img")["width"]
