"""Firefox and WebKit through Selenium, and what a phone's sleep does to any browser."""

import os
import re
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from socketserver import ThreadingTCPServer

import psutil
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.slow import Relay
from tests.conftest import need

# WebKit has no log that a driver can read, so each page keeps its own.
WATCH = """
window.note ??= ({ type, message, reason }) => (localStorage[type] = `${message ?? reason}`);
for (const type of arguments) addEventListener(type, note);
"""
FAULTS = ("error", "unhandledrejection", "securitypolicyviolation", "htmx:oobErrorNoTarget")
# Under automation, WebKit and Chromium treat every tab as showing.
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# A live part, or the whole page, can be replaced in the middle of a step.
PASSING = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.JavascriptException,
    exceptions.NoSuchFrameException,
)
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # which stops whatever the rest have missed
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}


def program(name, how="apt install firefox-esr webkit2gtk-driver xvfb"):
    need(path := shutil.which(name), f"No {name}. Get it with: {how}")
    return path


@contextmanager
def firefox(env, log):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    # Given a driver's path, Selenium does not try to download one.
    path = program("geckodriver", "micromamba install -c conda-forge geckodriver")
    service = webdriver.FirefoxService(path, env=env, log_output=log)
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def display():
    words = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@contextmanager
def webkit(env, log):
    path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    with display() as number:
        env = {**env, "DISPLAY": number, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(path, env=env, log_output=log)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def browser(engine, home, viewport):
    """A browser of its own. A script error or a refused resource fails the test."""
    home.mkdir()
    # None of the desktop's settings, proxies or services.
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    with engine(env, str(home / "log")) as driver:
        driver.set_window_size(**viewport)
        driver.command_executor.client_config.timeout = 90  # WebKit's would wait for ever
        yield Page(driver)
        stored = driver.execute_script("return { ...localStorage }")
    faults = [f"{name}: {stored[name]}" for name in FAULTS if name in stored]
    # Firefox's log also has the errors from while a page was loading.
    faults += re.findall("JavaScript error: http.*", (home / "log").read_text())
    assert not faults, faults


class Page:
    """Selenium waits for nothing, so each of these tries until it can."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, what):
        def attempt(driver):
            driver.execute_script(WATCH, *FAULTS)
            return condition()

        return WebDriverWait(self.driver, 30, 0.1, PASSING).until(attempt, what)

    def find(self, css):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, css), css)

    def tap(self, css):
        """A driver does not scroll to something that lies under the tabs."""
        element = self.find(css)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def shows(self, css, pattern):
        def match():
            return re.search(pattern, self.driver.find_element(By.CSS_SELECTOR, css).text)

        return self.until(match, f"{css} never showed {pattern}")[0]

    def press(self, name):
        named = f'[normalize-space()="{name}" or @aria-label="{name}"]'
        path = f"(//a | //button | //label){named}"
        self.until(lambda: self.driver.find_element(By.XPATH, path).click() or True, name)

    def follow(self, name):
        """Presses something that loads a page, which a driver does not always wait for."""
        self.driver.execute_script("window.isOld = true")
        self.press(name)
        is_new = "return !window.isOld && document.readyState === 'complete'"
        self.until(lambda: self.driver.execute_script(is_new), f"{name} loaded nothing")
        self.find("html.js")

    def fill(self, **fields):
        for name, value in fields.items():
            field = self.find(f'[name="{name}"]')
            # WebKit will not clear a field that is out of view.
            self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", field)
            field.clear()
            field.send_keys(str(value))

    @contextmanager
    def hidden(self):
        if self.driver.name == "firefox":
            tab = self.driver.current_window_handle
            self.driver.switch_to.new_window("tab")
            yield
            self.driver.switch_to.window(tab)
        else:
            self.driver.execute_script(f"({SET_HIDDEN})(true)")
            yield
            self.driver.execute_script(f"({SET_HIDDEN})(false)")

    def processes(self):
        return psutil.Process(self.driver.service.process.pid).children(recursive=True)


class Droppable(Relay):
    """Once dropped it carries nothing, and the browser finds out only by sending something."""

    def setup(self):
        self.dropped, self.found_out = self.server.dropped, threading.Event()

    def carry(self, source, target, is_answer):
        with suppress(OSError):
            while (data := source.recv(65536)) and not self.dropped.is_set():
                target.sendall(data)
        if is_answer and self.dropped.is_set():
            self.found_out.wait()
        self.found_out.set()
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


@contextmanager
def phone_line(site):
    with ThreadingTCPServer(("127.0.0.1", 0), Droppable) as line:
        line.daemon_threads, line.block_on_close = True, False
        line.site_port, line.dropped = site.port, threading.Event()
        line.url = f"http://127.0.0.1:{line.server_address[1]}"
        threading.Thread(target=line.serve_forever, args=[0.01], daemon=True).start()
        yield line
        line.shutdown()


@contextmanager
def asleep(processes, line):
    """Freezes a browser, and drops every connection that it had."""
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        line.dropped.set()
        yield
    finally:
        line.dropped = threading.Event()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()
