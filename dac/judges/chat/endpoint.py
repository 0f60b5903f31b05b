"""Where requests go, and with which key."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from socket import gethostname
from urllib.parse import parse_qsl, urlsplit

from dac.errors import JudgeUnavailableError
from dac.settings import Settings

_OPENAI = "api.openai.com"


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    model: str
    key: str = field(repr=False)
    host: str  # For messages: an address can hold a password.
    is_openai: bool
    is_local: bool
    query: dict[str, str] = field(repr=False)  # Such as Azure's api-version.

    def hide_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if self.key else text


def find_endpoint(settings: Settings) -> Endpoint:
    """There is no default address, so a forgotten setting cannot send a draft anywhere."""
    url, model = (settings.openai_base_url or "").strip(), settings.openai_model
    if not url or not model:
        raise JudgeUnavailableError(
            "No chat model is set. Set DAC_OPENAI_BASE_URL (for OpenAI, "
            f"https://{_OPENAI}/v1) and DAC_OPENAI_MODEL.",
            "bad-settings",
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable():
        raise JudgeUnavailableError(
            "DAC_OPENAI_BASE_URL is not a web address. Write it like http://localhost:8000/v1.",
            "bad-settings",
        )
    is_openai = parts.scheme == "https" and parts.hostname == _OPENAI
    key = settings.openai_api_key.get_secret_value().strip() if settings.openai_api_key else ""
    if not key and is_openai:
        key = os.environ.get("OPENAI_API_KEY", "").strip()
    # The HTTP library would refuse such a key too, and repeat it in its error.
    if not (key.isascii() and key.isprintable()):
        raise JudgeUnavailableError(
            "The API key holds a line break or a character outside ASCII. Copy it again.",
            "bad-settings",
        )
    # Azure's portal gives the whole address of the request.
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return Endpoint(
        parts._replace(path=path, query="", fragment="").geturl(), model, key,
        parts.netloc.rpartition("@")[2], is_openai, _is_local(parts.hostname or ""),
        dict(parse_qsl(parts.query, keep_blank_values=True)),
    )  # fmt: skip


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        address = ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return f".{host.rstrip('.')}".endswith(".localhost") or host == gethostname().lower()
