"""A chat server on loopback that records each request and answers as the test says.

with ChatServer(lambda request: "42") as server:
    client = ChatClient(server.settings(), Cache(None), Stats())  # Or run(..., env=server.env).
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dac.settings import Settings

KEY = "sk-test-0123456789abcdef"


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def material(self):
        return json.loads(self.prompt)

    @property
    def fields(self):
        """The keys that the reply is to have."""
        return list(self.body["response_format"]["json_schema"]["schema"]["properties"])

    @property
    def text(self):
        """All that the model was told."""
        return "\n".join(message["content"] for message in self.body["messages"])


@dataclass
class Reply:
    body: dict | str
    status: int = 200
    headers: dict = field(default_factory=dict)
    drip: bool = False  # Send white space for as long as the client listens.


def completion(content, finish_reason="stop", prompt_tokens=10, **message):
    message = {"role": "assistant", "content": content, **message}
    return Reply(
        {
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 3},
        }
    )


def opinion(verdict, *quotations, correction="", reason="So the log says."):
    """What the chat judge asks for."""
    fields = {"quotations": quotations, "reason": reason, "correction": correction}
    return json.dumps(fields | {"verdict": verdict})


def failure(status, message, **details):
    return Reply({"error": {"message": message, **details}}, status, {"retry-after-ms": "1"})


class ChatServer(ThreadingHTTPServer):
    """`answer` takes a Request, and gives the model's text or a whole Reply."""

    request_queue_size = 128

    def __init__(self, answer=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {
            "DAC_OPENAI_BASE_URL": self.url,
            "DAC_OPENAI_MODEL": "mock",
            "DAC_OPENAI_API_KEY": KEY,
        }

    @property
    def prompts(self):
        return [request.prompt for request in self.requests]

    def settings(self, **changes):
        ours = {name.removeprefix("DAC_").lower(): value for name, value in self.env.items()}
        return Settings(**{"judge": "openai", "cache": False} | ours | changes)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        with contextlib.suppress(ConnectionError):
            self._send(reply if isinstance(reply, Reply) else completion(reply))

    def _send(self, reply):
        is_json = isinstance(reply.body, dict)
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json" if is_json else "text/html")
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        while reply.drip and not self.server.closing.wait(0.05):
            self.wfile.write(b" ")
        self.wfile.write((json.dumps(reply.body) if is_json else reply.body).encode())

    def log_message(self, *_):
        pass
