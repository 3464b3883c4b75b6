"""Why a model call failed, in plain words."""

import json
import re
from contextlib import suppress

from travel_agent.common.texts import RefusalError
from travel_agent.llm.literals import mend_surrogates

_QUOTE_LENGTH = 200
_TOOLS = re.compile(r"tool|function|jinja|工具|函数", re.IGNORECASE)
_UNSUPPORTED = re.compile(r"support|jinja|no endpoints|not implemented|不支持", re.IGNORECASE)
_BAD_TRAJECTORY = re.compile(r"tool_call_id|preceding|followed by|must be a response|messages[.\[]", re.IGNORECASE)
_OVERFLOW = re.compile(r"context.(?:size|length|window)|too many tokens|prompt is too long|超长", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient.(?:quota|balance|credit)|arrearage|余额不足|欠费", re.IGNORECASE)
_NO_SUCH_MODEL = re.compile(
    r"model.not.found|model\b.{0,80}(?:not found|not exist)|(?:no such|invalid|unknown|not a valid) model|模型不存在",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api.key not valid|(?:invalid|incorrect|valid) api.key", re.IGNORECASE)


class ModelError(RefusalError):
    """The model gave no usable reply."""


class ToolsRefusedError(ModelError):
    """The server takes no tool definitions: ask again in the text form."""


class ServerError(Exception):
    """An error that the server reported. `status` is 200 for one inside a stream."""

    def __init__(self, status: int, body: object) -> None:
        super().__init__(status)
        self.status = status
        error = _find_error(body)
        self.words = (_find_raw_words(error) or _find_words(body))[:2000]
        self._code = f"{error.get('code')} {error.get('type')}"

    def refuses_tools(self) -> bool:
        if "thought_signature" in self.words:  # Gemini behind a router, of a call that it did not make itself.
            return True
        if not _TOOLS.search(self.words) or _OVERFLOW.search(self.words):
            return False
        if self.status in (400, 422) and not _BAD_TRAJECTORY.search(self.words):
            return True
        return self.status in (200, 400, 404, 422, 500, 501) and bool(_UNSUPPORTED.search(self.words))

    def explain(self, *, model: str, api_key: str) -> ModelError:
        # Servers echo a refused key, whole or in part, so their words are left out here.
        if self.status == 401 or _BAD_KEY.search(self.words):
            return ModelError("model.bad_key")
        if self.status == 402 or _NO_CREDIT.search(f"{self._code} {self.words}"):
            return ModelError("model.no_credit")
        if self.status == 429:
            return ModelError("model.rate_limited")
        if _OVERFLOW.search(self.words):
            return ModelError("model.prompt_too_long")
        if 300 <= self.status < 400:
            return ModelError("model.redirected")
        if self.status == 404 or _NO_SUCH_MODEL.search(f"{self._code} {self.words}"):
            return ModelError("model.not_found", model=model)
        words = self.words.replace(api_key, "***") if api_key else self.words
        quote = mend_surrogates(" ".join(words.split())[:_QUOTE_LENGTH])
        if not quote or quote.startswith("<"):
            return ModelError("model.failed", status=self.status)
        return ModelError("model.failed_saying", words=quote)


def _find_error(body: object) -> dict[str, object]:
    body = body[0] if isinstance(body, list) and body else body
    inner = body.get("error") if isinstance(body, dict) else None
    return inner if isinstance(inner, dict) else body if isinstance(body, dict) else {}


def _find_raw_words(error: dict[str, object]) -> str:
    """OpenRouter's own message is only "Provider returned error". The provider's is text or JSON in `metadata.raw`."""
    metadata = error.get("metadata")
    raw = metadata.get("raw") if isinstance(metadata, dict) else None
    with suppress(TypeError, ValueError, RecursionError):
        raw = json.loads(raw)  # type: ignore[arg-type]
    return _find_words(raw)


def _find_words(body: object) -> str:
    """An error is text, an object with a message, or either inside `error` or a list."""
    for _ in range(5):
        if isinstance(body, list) and body:
            body = body[0]
        elif isinstance(body, dict):
            body = next((body[key] for key in ("message", "error", "detail", "msg") if body.get(key)), None)
    return body if isinstance(body, str) else ""
