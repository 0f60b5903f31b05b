import json
import os
import signal
import subprocess
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from support import DAC, SCRIPTED_DAC, write
from support.browser import PATIENCE, browser, page  # noqa: F401


class Site:
    """A running `dac review`."""

    def __init__(self, root, url, process):
        self.root, self.url, self.process = root, url, process

    def fetch(self, path, body=None, headers=None):
        request = Request(path if "://" in path else self.url + path, body, headers or {})
        try:
            response = build_opener(ProxyHandler({})).open(request, timeout=PATIENCE / 1000)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read(), response.headers


class Served:
    """One draft of a site, in a folder of its own."""

    def __init__(self, site, folder, name):
        self.site, self.folder, self.path = site, folder, folder / name
        self.name = f"{folder.name}/{name}"
        self.url = f"{site.url}#{quote(self.name, safe='')}"

    def ask(self, route, body=None, **query):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        status, answer, _ = self.site.fetch(
            f"api/{route}?{urlencode({'draft': self.name} | query)}", data
        )
        return status, answer if answer.startswith(b"\x89PNG") else json.loads(answer)

    def decide(self, words, action, reviewer="Reviewer B", **more):
        """In the form of dac 0.1.0, which named nothing that was on screen."""
        state = self.checked()
        keys = [s["key"] for s in state["sentences"] if words in s["text"]]
        body = {"revision": state["revision"], "sentences": keys, "action": action}
        return self.ask("decide", body | {"reviewer": reviewer} | more)

    def decisions(self):
        """The action that holds for each sentence which has one."""
        return {
            s["text"]: s["decision"]["action"] for s in self.checked()["sentences"] if s["decision"]
        }

    def checked(self):
        state = self.ask("draft")[1]
        while state.get("checking"):
            state = self.ask("draft", after=state["version"])[1]
        return state


@contextmanager
def serving(root, target=".", scripted=True, **environment):
    command = [*(SCRIPTED_DAC if scripted else [DAC]), "review", target, "--no-open"]
    environment = os.environ | {"DAC_REVIEWER": "Reviewer A"} | environment
    with subprocess.Popen(
        command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Site(root, process.stdout.readline().strip(), process)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()


@pytest.fixture
def serve():
    return serving


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One server with the scripted judge, since starting it is most of a test's time."""
    cache = tmp_path_factory.mktemp("site-cache")
    settings = {"DAC_CACHE_DIR": str(cache), "DAC_CONFIG": str(cache / "config.toml")}
    settings["XDG_STATE_HOME"] = str(cache / "state")
    with serving(tmp_path_factory.mktemp("site"), **settings) as running:
        yield running


@pytest.fixture
def served(site, tmp_path):
    """Write the files, of which the first is the draft."""
    folder = site.root / tmp_path.name
    return lambda files: Served(site, write(folder, files), next(iter(files)))
