"""What a chat server sent back: its text, or why there is none."""

import json
from contextlib import suppress

import openai
from pydantic import BaseModel, ValidationError

from dac.errors import DacError, JudgeUnavailableError, cause
from dac.judges.chat.endpoint import Endpoint

_TOKENS_A_WORD = 0.75  # Well under what any tokenizer needs. English takes about 1.3.
_PLACEHOLDER = 15  # No window is this small, so such a count is no count.


class ServerTroubleError(DacError):
    """The server is down, slow or busy. It may be well again for the next request."""


class BadReplyError(DacError):
    """The model answered, but not with anything that can be used."""


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning_content: str | None = None

    @property
    def misplaced(self) -> str:
        """LM Studio files a model's JSON under its thoughts. Other thoughts are no answer."""
        with suppress(ValueError, RecursionError):
            if isinstance(json.loads(self.reasoning_content or ""), dict):
                return self.reasoning_content or ""
        return ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    """The openai client passes on whatever comes with status 200, so the shape is checked here."""

    choices: list[_Choice]
    usage: _Usage | None = None

    def refuse_if_cut(self, prompt: str) -> None:
        """Some servers drop what does not fit their window, and answer on the rest."""
        read, words = self.usage and self.usage.prompt_tokens, len(prompt.split())
        if read and _PLACEHOLDER < read < _TOKENS_A_WORD * words:
            raise BadReplyError(
                f"The chat server read only {read:,} tokens of a prompt of {words:,} words, so it "
                "has cut it. Give the model a larger context window."
            )

    def text(self) -> str:
        choice = self.choices[0] if self.choices else _Choice(message=_Message())
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise BadReplyError("The chat model refused to answer. Try another model.")
        if choice.finish_reason == "length":
            raise BadReplyError(
                "The chat model's reply was cut off. Raise the server's token limit."
            )
        text = (choice.message.content or "").strip() or choice.message.misplaced.strip()
        if not text.startswith("{"):  # Some servers leave a model's thoughts in the reply.
            text = text.split("</think>", 1)[-1].strip()
        if not text or text.startswith("<think>"):
            raise BadReplyError(
                "The chat model's reply was empty. Try again, or try another model."
            )
        return text


def read_completion(body: bytes, endpoint: Endpoint) -> Completion:
    try:
        return Completion.model_validate_json(body)
    except ValidationError:
        raise ServerTroubleError(
            f"{endpoint.host} did not answer as a chat server does "
            f"({_excerpt(body.decode(errors='replace'), endpoint)}). Check DAC_OPENAI_BASE_URL."
        ) from None


def explain(error: openai.APIError, endpoint: Endpoint) -> DacError:
    host = endpoint.host
    if not isinstance(error, openai.APIStatusError):
        why = _excerpt(cause(error.__cause__ or error), endpoint)
        return ServerTroubleError(
            f"{host} cannot be reached ({why}). Start it, or correct DAC_OPENAI_BASE_URL."
        )
    status = error.status_code
    said = error.body.get("message") if isinstance(error.body, dict) else error.body
    said = _excerpt(str(said or error.body or f"status {status}"), endpoint)
    if status in (401, 403):  # Without the server's words, which often show a part of the key.
        return JudgeUnavailableError(
            f"{host} refused the key (status {status}). "
            f"Set DAC_OPENAI_API_KEY to one that may use {endpoint.model}."
        )
    if status == 402 or error.code == "insufficient_quota":
        return JudgeUnavailableError(f"The account at {host} is out of credit. Add some.")
    if status in (404, 405) or status < 400:
        return JudgeUnavailableError(
            f"{host} does not serve {endpoint.model} at that address ({said}). "
            "Check DAC_OPENAI_MODEL and DAC_OPENAI_BASE_URL, which usually ends in /v1."
        )
    if status == 429:
        return ServerTroubleError(
            f"{host} is limiting the rate of requests. Wait, or lower DAC_CONCURRENCY."
        )
    if status >= 500:
        return ServerTroubleError(f"{host} failed ({said}). Try again later.")
    return DacError(f"{host} rejected the request ({said}). Check the server's limits.")


def _excerpt(text: str, endpoint: Endpoint) -> str:
    words = " ".join(endpoint.hide_key(text).split())[:200].rstrip(".")
    return "".join(filter(str.isprintable, words))
