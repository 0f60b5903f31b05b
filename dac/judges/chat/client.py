"""Asking a chat model: bounded, counted and cached. Every failure is a DacError."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, TypeVar

import httpx2
import openai

from dac.cache import Cache, digest
from dac.errors import DacError, JudgeUnavailableError
from dac.findings import Stats
from dac.judges.chat.endpoint import Endpoint, find_endpoint
from dac.judges.chat.replies import ServerTroubleError, explain, read_completion
from dac.settings import Settings

T = TypeVar("T")

_RETRIES = 3
_UNBOUNDED = httpx2.Limits(max_connections=None)  # The `concurrency` setting bounds them.
# What a request can do without, and the words by which a server's complaint names it.
_OPTIONAL = {
    "response_format": ("response_format", "json_schema", "structured output"),
    "temperature": ("temperature",),
    "seed": ("seed",),
    "system": ("'system'", "system role", "system message", "developer instruction"),
}


@dataclass(frozen=True)
class Question:
    prompt: str
    system: str = ""
    schema: Mapping[str, Any] | None = None  # A request: some servers ignore it.
    sample: int | None = None  # The number of a random draw. None asks for the likeliest reply.


class ChatClient:
    def __init__(self, settings: Settings, cache: Cache, stats: Stats) -> None:
        self.concurrency = settings.concurrency
        self._settings = settings
        self._cache = cache
        self._stats = stats
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._first = asyncio.Lock()
        self._openai: openai.AsyncOpenAI | None = None
        self._refused: set[str] = set()
        self.retry()

    async def ask(self, prompt: str) -> str:
        return await self.answer(Question(prompt), str)

    async def answer(self, question: Question, read: Callable[[str], T]) -> T:
        """`read` raises DacError at a reply that it cannot use, which is then not kept."""
        key = digest(
            "chat", self._endpoint.url, self._endpoint.query, self._endpoint.model, asdict(question)
        )
        if isinstance(text := self._cache.get(key), str):
            self._stats.cache_hits += 1
            return read(text)
        text = await self._take_turn(question)
        result = read(text)
        self._cache.set(key, text)
        return result

    def retry(self) -> None:
        """Start a new run: forget a lasting failure, and the calls that count towards the cap."""
        self._failure: str | None = None
        self._troubles = 0
        self._calls = 0
        self._tried = False

    async def close(self) -> None:
        if self._openai:
            await self._openai.close()
            self._openai = None

    @cached_property
    def _endpoint(self) -> Endpoint:
        return find_endpoint(self._settings)

    async def _take_turn(self, question: Question) -> str:
        # The first request goes alone, so that a bad key or parameter is met only once.
        async with self._first:
            if not self._tried:
                return await self._send(question)
        async with self._slots:
            return await self._send(question)

    async def _send(self, question: Question) -> str:
        if self._failure:
            raise JudgeUnavailableError(self._failure)
        try:
            body = await self._post(question)
            completion = read_completion(body, self._endpoint)
        except DacError as error:
            self._tried = True
            self._troubles += isinstance(error, ServerTroubleError)
            # More than a whole round of trouble in a row: the rest would only wait as long.
            if isinstance(error, JudgeUnavailableError) or self._troubles > self.concurrency + 1:
                self._failure = str(error)
            raise
        self._tried, self._troubles = True, 0
        if usage := completion.usage:
            self._stats.prompt_tokens += usage.prompt_tokens or 0
            self._stats.completion_tokens += usage.completion_tokens or 0
        completion.refuse_if_cut(f"{question.system} {question.prompt}")
        return completion.text()

    async def _post(self, question: Question) -> bytes:
        deadline = self._settings.deadline
        try:
            # The openai client's own timeout is for each read, so a dripping reply outlives it.
            async with asyncio.timeout(deadline):
                return await self._negotiate(question)
        except TimeoutError:
            raise ServerTroubleError(
                f"{self._endpoint.host} gave no answer within {deadline:g} seconds. "
                "Raise DAC_DEADLINE, or lower DAC_CONCURRENCY."
            ) from None
        except openai.APIError as error:
            raise explain(error, self._endpoint) from None

    async def _negotiate(self, question: Question) -> bytes:
        """Ask again without each parameter that the server complains of."""
        without = set(self._refused)
        while True:
            self._count_call()
            try:
                completions = self._connect().chat.completions.with_raw_response
                request = _request(question, without)
                response = await completions.create(model=self._endpoint.model, **request)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                complaint = str(error.body).lower()
                named = {n for n, words in _OPTIONAL.items() if any(w in complaint for w in words)}
                if _request(question, without | named) == request:
                    raise
                without |= named
            else:
                self._refused |= without  # Only now: the complaint may have quoted the draft.
                return bytes(response.content)

    def _count_call(self) -> None:
        if self._calls == self._settings.max_calls:
            raise JudgeUnavailableError(
                "The cap on calls was reached. Check again, or raise the `max_calls` setting."
            )
        self._calls += 1
        self._stats.judge_calls += 1

    def _connect(self) -> openai.AsyncOpenAI:
        if self._openai is None:
            endpoint = self._endpoint
            account: dict[str, Any] = dict.fromkeys(
                () if endpoint.is_openai else ("OpenAI-Organization", "OpenAI-Project"), openai.omit
            )
            if endpoint.key and "api-version" in endpoint.query:
                account["api-key"] = endpoint.key  # Azure takes a bearer for a sign-in token.
            self._openai = openai.AsyncOpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key or "none",  # Left out, it would be read from OPENAI_API_KEY.
                default_headers=account,
                default_query=endpoint.query,
                max_retries=_RETRIES,
                timeout=openai.Timeout(None, connect=10),
                http_client=_http(endpoint),
            )
        return self._openai


def _http(endpoint: Endpoint) -> httpx2.AsyncClient:
    """A redirect, or a proxy on the way to this machine, would send the draft elsewhere."""
    try:
        direct = httpx2.AsyncHTTPTransport(limits=_UNBOUNDED) if endpoint.is_local else None
        return httpx2.AsyncClient(follow_redirects=False, transport=direct, limits=_UNBOUNDED)
    except (ValueError, ImportError, OSError, httpx2.InvalidURL) as error:
        raise JudgeUnavailableError(  # Without its words, which may hold the proxy's password.
            "The system's proxy or certificate settings cannot be used. Check SSL_CERT_FILE, and "
            "that HTTPS_PROXY and ALL_PROXY start with http://, https:// or socks5://.",
            "bad-settings",
        ) from error


def _request(question: Question, without: set[str]) -> dict[str, Any]:
    messages = [{"role": "user", "content": question.prompt}]
    if question.system and "system" in without:
        messages[0]["content"] = f"{question.system}\n\n{question.prompt}"
    elif question.system:
        messages.insert(0, {"role": "system", "content": question.system})
    request: dict[str, Any] = {"messages": messages, "temperature": 0}
    if question.sample is not None:
        request |= {"temperature": 0.7, "seed": question.sample}
    if question.schema:
        schema = {"name": "answer", "strict": True, "schema": question.schema}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    return {name: value for name, value in request.items() if name not in without}
