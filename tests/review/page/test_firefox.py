"""The main path in Firefox. Playwright drives only its own build of that, so this is Selenium."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from support import require, run
from support.page import FILES, SALES, STAFF


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = require("firefox-esr")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(require("geckodriver"))) as driver:
        driver.set_window_size(1366, 900)
        yield driver


def test_from_a_contradiction_to_a_sign_off(served, firefox):
    def until(selector, words=""):
        def found(_):
            every = firefox.find_elements("css selector", selector)
            return next((e for e in every if e.is_displayed() and words in e.text), None)

        return WebDriverWait(firefox, 240, 0.1, [StaleElementReferenceException]).until(found)

    def press(keys):
        webdriver.ActionChains(firefox).send_keys(keys).perform()

    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(72, 420, SALES)
    canvas.drawString(72, 320, STAFF)
    canvas.save()
    draft = served({"a.md": FILES["a.md"], "a.evidence/report.pdf": pdf.getvalue()})
    firefox.get(draft.url)
    until("#standing", "Not signed off: 1 contradicted, 2 more to review")
    assert until(".sheet .marked").get_attribute("aria-label") == SALES
    press("f")
    until("#approve-all", "Approve 2 supported").click()
    until("#finding", "The yard opened")
    until("#reason").send_keys("By phone")
    until("#actions button", "Approve").click()
    until("#standing", "Signed off")
    until("#record", "By phone")
    assert run("check", draft.path, "--require-signoff", scripted=True).returncode == 0
    press("u")
    until("#standing", "Not signed off: 1 to review")
