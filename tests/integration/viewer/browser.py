"""`sightline view`, and its page in headless Chromium."""

import contextlib
import io
import os
import shutil

import numpy as np
from harness import PROGRAMS, Server
from PIL import Image
from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver import Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

FLAGS = """--headless --use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic
    --no-first-run --disable-background-networking --disable-component-update --disable-sync"""


def start_viewer(daemon, *arguments):
    command = [PROGRAMS / "sightline", "--server", daemon.address, "view", *arguments]
    return Server(command, r"(http://\S+)\s")


class Page:
    def __init__(self, width=900, height=600):
        options = webdriver.ChromeOptions()
        for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.set_script_timeout(120)
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def open(self, viewer, query=None):
        # The page before may have outlived its viewer, and logged that.
        self.driver.get("about:blank")
        self.errors()
        self.driver.get(f"{viewer.address.split('?')[0]}?{query}" if query else viewer.address)
        self.wait(lambda: not self.find("#loading").is_displayed())
        assert self.text("#trouble") == ""

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.driver.execute_script(
            "return document.querySelector(arguments[0]).textContent", selector
        )

    def wait(self, condition, message=""):
        return WebDriverWait(self.driver, 40, 0.03).until(lambda _: condition(), message)

    def expect(self, selector, part):
        try:
            self.wait(lambda: part in self.text(selector))
        except TimeoutException:
            raise AssertionError((part, self.text(selector), self.text("#trouble"))) from None

    def fill(self, selector, text):
        script = """const input = document.querySelector(arguments[0]);
                    input.value = arguments[1];
                    input.dispatchEvent(new Event('input', {bubbles: true}));"""
        self.driver.execute_script(script, selector, text)

    def value(self, selector):
        return self.find(selector).get_attribute("value")

    def eye(self):
        return [float(part) for part in self.value("#eye").split(",")]

    def type_into(self, selector, *keys):
        """Replaces a field's text with the keyboard, which leaves the focus there."""
        self.find(selector).click()
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, *keys)

    def select(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def press(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    @contextlib.contextmanager
    def holding(self, key):
        webdriver.ActionChains(self.driver).key_down(key).perform()
        yield
        webdriver.ActionChains(self.driver).key_up(key).perform()

    def hold_until(self, code, condition):
        """Holds a key until a condition on the eye's x, y and z holds. The page itself lets go, so
        the overshoot is one frame on any machine."""
        script = f"""const [code, done] = arguments;
            dispatchEvent(new KeyboardEvent('keydown', {{code}}));
            (function check() {{
              const [x, y, z] = document.getElementById('eye').value.split(',').map(Number);
              if (!({condition})) return requestAnimationFrame(check);
              done(dispatchEvent(new KeyboardEvent('keyup', {{code}})));
            }})();"""
        self.driver.execute_async_script(script, code)

    def colours_at(self, *points):
        picture = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
        return [np.array(picture.getpixel(self.place_of(point))) for point in points]

    def look_at(self, point, offset):
        """Puts the outside camera at that offset from the point."""
        script = """const [point, offset, done] = arguments;
                    import('./renderer.js').then(({camera, redraw}) => {
                      camera.position.fromArray(point.map((at, axis) => at + offset[axis]));
                      camera.lookAt(...point);
                      camera.updateMatrixWorld();
                      done(redraw());
                    });"""
        self.driver.execute_async_script(script, point, offset)

    def place_of(self, point):
        """Where a point of the world is on the page."""
        script = """const [point, done] = arguments;
                    Promise.all([import('./renderer.js'), import('./three.js')]).then(
                      ([{toScreen}, {Vector3}]) => done(toScreen(new Vector3(...point))));"""
        place = self.driver.execute_async_script(script, point)
        return round(place["x"]), round(place["y"])

    def click_at(self, point, drag_to=None):
        actions = webdriver.ActionChains(self.driver, duration=0)
        pointer = actions.w3c_actions.pointer_action
        pointer.move_to_location(*self.place_of(point)).pointer_down()
        if drag_to:
            pointer.move_to_location(*self.place_of(drag_to))
        pointer.pointer_up()
        actions.perform()
