"""What the tests of the review page share."""

import re

from playwright.sync_api import expect

SALES, STAFF = "Sales rose 12 percent in 2023.", "The firm employs 40 people."
WRONG = SALES.replace("12", "21")
YARD = "The yard opened in 1990."
FILES = {"a.md": f"# Year\n\n{WRONG} {STAFF} {YARD}\n", "a.evidence/s.txt": f"{SALES}\n\n{STAFF}"}


def sentence(page, label):
    return page.locator("#draft").get_by_role("button", name=re.compile(f"^{re.escape(label)}"))


def opened(page, url):
    page.goto(url)
    expect(page.locator("#tally")).to_contain_text("signed off")


def hold_decisions(page):
    """Keeps them from the server until the result is called. `page.route` can miss the first."""
    page.evaluate(
        """() => {
          const [real, gate] = [fetch, new Promise((open) => (window.release = open))];
          window.fetch = async (url, options) => {
            if (url.startsWith("api/decide")) await gate;
            return real(url, options);
          };
        }"""
    )
    return lambda: page.evaluate("release()")


def drop(page, text):
    files = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 's.txt'));"
        " return d; }",
        text,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})
