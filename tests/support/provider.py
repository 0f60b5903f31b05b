"""An OpenID Connect provider on the loopback address, which signs in whoever `claims` names."""

import json
import secrets
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "desk", "secret"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        if path == "/authorize":
            asked = dict(parse_qsl(query))
            server.codes[code := secrets.token_hex()] = asked
            back = urlencode({"code": code, "state": asked["state"]})
            return self.reply(302, {}, Location=f"{asked['redirect_uri']}?{back}")
        if path == "/keys":
            return self.reply(200, {"keys": [server.key.as_dict(private=False)]})
        ends = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "jwks_uri": "keys",
        }
        places = {name: f"{server.issuer}/{end}" for name, end in ends.items()}
        algorithms = {"id_token_signing_alg_values_supported": ["RS256"]}
        return self.reply(200, {"issuer": server.issuer} | places | algorithms)

    def do_POST(self):
        server, now = self.server, int(time.time())
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = server.codes.pop(form["code"], {})
        proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        client = "Basic " + b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if (asked.get("code_challenge"), self.headers["Authorization"]) != (proof.decode(), client):
            return self.reply(400, {"error": "invalid_grant"})
        claims = {"iss": server.issuer, "aud": CLIENT, "iat": now, "exp": now + 60}
        claims |= {"nonce": asked["nonce"]} | server.claims
        token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, server.signer)
        return self.reply(200, {"access_token": "a", "token_type": "Bearer", "id_token": token})

    def reply(self, status, content, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


def new_key():
    return RSAKey.generate_key(2048, {"kid": "1"})


@contextmanager
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.issuer = f"http://127.0.0.1:{server.server_address[1]}"
        server.codes, server.claims = {}, {}
        server.key = server.signer = new_key()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
