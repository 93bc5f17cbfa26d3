"""One question to an OpenAI-compatible server. Nothing that leaves this module holds the key."""

from __future__ import annotations

import asyncio
import os
import re
import textwrap
from typing import Any
from urllib.parse import parse_qsl

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from i2a_ros.core.errors import BadInput, Fault
from i2a_ros.core.settings.planning import PlanningSettings, without_secrets
from i2a_ros.planning.llm.prompt import Prompt
from i2a_ros.planning.llm.replies import Reply

_OPENAI_URL = "https://api.openai.com/v1"
_OPENAI_MODEL = "gpt-4.1-mini"
_SHORTEST_SECRET = 8  # characters; local servers take stand-ins such as "x", which any program may contain
_QUOTED_CHARS = 300  # of a server's own error text
_OFFLINE = "or use --planner grammar"


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Content(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = Field(None, validation_alias=AliasChoices("reasoning_content", "reasoning"))

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Content | None = None
    finish_reason: str | None = None


class _Completion(BaseModel):
    """The client library checks no reply, and compatible servers leave out what they like."""

    choices: list[_Choice] | None = None
    error: Any = None  # some gateways report a failure with status 200


def _environment(name: str) -> str:
    return os.environ.get(name, "").strip()


def configured(settings: PlanningSettings) -> bool:
    return bool(_environment("OPENAI_API_KEY") or _environment("OPENAI_BASE_URL") or settings.base_url)


class Client:
    def __init__(self, settings: PlanningSettings) -> None:
        self._settings = settings
        self._url = _environment("OPENAI_BASE_URL") or settings.base_url or _OPENAI_URL
        self.model = _environment("I2A_LLM_MODEL") or settings.model or _OPENAI_MODEL

    def ask(self, prompt: Prompt) -> Reply:
        self._check_setup()
        body = self._fetch(prompt)
        try:
            completion = _Completion.model_validate_json(body)
        except ValidationError:
            raise self._fault("sent no chat completion. Check that OPENAI_BASE_URL ends in /v1", body) from None
        if completion.error and not completion.choices:
            raise self._fault("reported an error", str(completion.error))
        choice = (completion.choices or [_Choice()])[0]
        message = choice.message or _Content()
        return Reply(
            _hidden(message.text), choice.finish_reason or "", _hidden(message.refusal or ""), bool(message.reasoning)
        )

    def _check_setup(self) -> None:
        if not configured(self._settings):
            raise BadInput(f"No LLM is set up. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server, {_OFFLINE}.")
        if not re.fullmatch(r"[!-~]*", _environment("OPENAI_API_KEY")):
            raise BadInput("OPENAI_API_KEY holds a space or a character that no key has. Paste it again.")
        if not re.fullmatch(r"(?i)https?://\S+", self._url):
            raise BadInput("OPENAI_BASE_URL, or planning.base_url, must look like http://localhost:11434/v1.")

    def _fetch(self, prompt: Prompt) -> str:
        import openai

        # Errors are not chained: the library's own quote the server, which may echo the key.
        try:
            # The library's time-out is per read, so a server that trickles would never trip it.
            return asyncio.run(asyncio.wait_for(self._post(prompt), self._settings.timeout_seconds))
        except (TimeoutError, openai.APITimeoutError):
            seconds = self._settings.timeout_seconds
            raise self._fault(f"did not answer in {seconds:g} s. Raise planning.timeout_seconds, {_OFFLINE}") from None
        except openai.APIConnectionError:
            raise self._fault(f"cannot be reached. Start it and check OPENAI_BASE_URL, {_OFFLINE}") from None
        except openai.AuthenticationError:
            raise self._fault("did not accept the key (401). Check OPENAI_API_KEY") from None
        except openai.APIStatusError as error:
            advice = {
                **({400: "If the model takes no pictures, turn planning.vision off"} if prompt.images else {}),
                404: f"Check that OPENAI_BASE_URL ends in /v1, and set I2A_LLM_MODEL (now {self.model!r})",
                429: "Its rate limit or your quota is used up. Wait and try again",
            }.get(error.status_code, f"Check the server and I2A_LLM_MODEL (now {self.model!r})")
            raise self._fault(f"answered {error.status_code}. {advice}", error.response.text) from None
        except Exception as error:  # such as a malformed address, which the HTTP library reports in its own types
            raise self._fault(f"could not be asked ({type(error).__name__}). Check OPENAI_BASE_URL") from None

    async def _post(self, prompt: Prompt) -> str:
        import openai

        options: dict[str, Any] = self._settings.model_dump(include={"temperature", "max_tokens"}, exclude_none=True)
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in prompt.images]
        content = [*pictures, {"type": "text", "text": prompt.text}] if pictures else prompt.text
        options |= {"model": self.model, "messages": [{"role": "user", "content": content}]}
        address, _, query = self._url.partition("?")
        async with openai.AsyncOpenAI(
            api_key=_environment("OPENAI_API_KEY") or "none",  # the library insists on one
            base_url=address,
            default_query=dict(parse_qsl(query)),
            timeout=self._settings.timeout_seconds,
            max_retries=0,
        ) as client:
            create = client.chat.completions.with_raw_response.create
            try:
                return (await create(**options)).text
            except openai.BadRequestError as error:  # servers know the limit by one name or by the other
                if "max_tokens" not in options or "max_completion_tokens" not in error.response.text:
                    raise
                options["max_completion_tokens"] = options.pop("max_tokens")
                return (await create(**options)).text

    def _fault(self, what: str, said: str = "") -> Fault:
        address = without_secrets(self._url)
        quote = f" It said: {textwrap.shorten(_hidden(said), _QUOTED_CHARS)}" if said.strip() else ""
        return Fault(_hidden(f"The LLM server at {address} {what}.") + quote)


def _hidden(text: str) -> str:
    key = _environment("OPENAI_API_KEY")
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text
