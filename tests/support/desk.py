"""A running `dac serve`, and the people who use it, through its requests."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import httpx2

from support import DAC, SCRIPTED_DAC

PATIENCE = 240


class Desk:
    def __init__(self, folder, *options, scripted=True, **environment):
        self.folder, self.port, self.process, self.clients = Path(folder), 0, None, []
        self.command = [*(SCRIPTED_DAC if scripted else [DAC]), "serve", folder, *map(str, options)]
        self.environment = os.environ | {"DAC_REVIEWER": "Owner A"} | environment

    def __enter__(self):
        self.start()
        self.process.stdout.readline()
        self.link = self.process.stdout.readline().strip()
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        self.stop()

    def start(self):
        """On the same port as before, so that open pages go on."""
        command = [*self.command, *["--port", str(self.port)] * ("--port" not in self.command)]
        self.process = subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        self.url = re.search(r"http\S+(?=/\n)", self.process.stdout.readline())[0]
        self.port = httpx2.URL(self.url).port

    def stop(self, how=signal.SIGINT):
        with self.process:
            self.process.send_signal(how)
            try:
                self.process.wait(60)
            finally:
                self.process.kill()

    def crash(self):
        self.process.kill()
        self.stop()
        self.start()

    def visitor(self, link=None, **options):
        self.clients.append(visitor := Visitor(self.url, **options))
        if link:
            visitor.do("join", {"token": link.partition("#join=")[2]})
        return visitor

    def member(self, owner, name, role="reviewer", *drafts):
        invited = owner.do("invite", {"name": name, "role": role})
        for draft in drafts:
            owner.do("assign", {"person": invited["id"]}, draft=draft)
        visitor = self.visitor(invited["link"])
        visitor.id = invited["id"]
        return visitor


class Visitor(httpx2.Client):
    """As a browser with the desk's page open."""

    def __init__(self, url, **options):
        super().__init__(base_url=url, trust_env=False, timeout=PATIENCE, **options)
        self.get("/")
        self.headers["X-CSRFToken"] = self.do("me")["token"]

    def ask(self, route, body=None, files=None, **query):
        path = route.replace("review/", "/review/api/") if "/" in route else f"/api/{route}"
        if body is None and files is None:
            return self.get(path, params=query)
        data = {"content": body} if isinstance(body, bytes) else {"json": body, "files": files}
        return self.post(path, params=query, **data)

    def do(self, route, body=None, files=None, **query):
        response = self.ask(route, body, files, **query)
        assert response.status_code == 200, response.text
        return response.json()

    def send_files(self, files, of=None, draft=True):
        """The first is the draft, or the new version `of` one."""
        parts = [
            ("draft" if draft and not n else "sources", (name, content))
            for n, (name, content) in enumerate(files.items())
        ]
        return self.ask("renew", files=parts, draft=of) if of else self.ask("upload", files=parts)

    def upload(self, files, of=None, draft=True):
        response = self.send_files(files, of, draft)
        assert response.status_code == 200, response.text
        return response.json()["name"]

    def checked(self, draft):
        state = self.do("review/draft", draft=draft)
        while state.get("checking"):
            state = self.do("review/draft", draft=draft, after=state["version"])
        return state

    def decide(self, draft, words, action, state=None, **more):
        state = state or self.checked(draft)
        keys = [s["key"] for s in state["sentences"] if s["claim"] and words in s["text"]]
        body = {"revision": state["revision"], "sentences": keys, "action": action, "reviewer": ""}
        return self.ask("review/decide", body | more, draft=draft)

    def row(self, draft):
        """Its line on the home page, once it is there and checked."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            for row in self.do("board")["drafts"]:
                if row["name"] == draft and row["state"] not in ("waiting", "checking"):
                    return row
            time.sleep(0.1)
        raise TimeoutError(draft)
