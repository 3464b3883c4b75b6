"""Model providers that are known by name, and what suits each kind of server."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from travel_agent.common.network import is_loopback
from travel_agent.settings.values import Settings


@dataclass(frozen=True)
class Provider:
    """`id` also names its label in the settings texts. `model` is only a suggestion: names change within months."""

    id: str
    address: str
    model: str = ""
    needs_key: bool = True
    wants_reasoning: bool = False  # Refuses an earlier assistant message that lacks `reasoning_content`.
    signs_calls: bool = False


@dataclass(frozen=True)
class Limits:
    timeout_seconds: float
    prompt_tokens: int


LOCAL_LIMITS = Limits(timeout_seconds=300, prompt_tokens=4096)
HOSTED_LIMITS = Limits(timeout_seconds=60, prompt_tokens=16_000)
OPENAI = Provider("openai", "https://api.openai.com/v1", "gpt-5-mini")
CUSTOM = Provider("custom", "", needs_key=False)
PROVIDERS = (
    OPENAI,
    Provider("deepseek", "https://api.deepseek.com", "deepseek-flash", wants_reasoning=True),
    Provider("qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", "qwen3-max"),
    Provider("qwen_abroad", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "qwen3-max"),
    Provider("modelscope", "https://api-inference.modelscope.cn/v1"),
    Provider("siliconflow", "https://api.siliconflow.cn/v1"),
    Provider("siliconflow_abroad", "https://api.siliconflow.com/v1"),
    Provider("zhipu", "https://open.bigmodel.cn/api/paas/v4", "glm-5.3"),
    Provider("zhipu_abroad", "https://api.z.ai/api/paas/v4", "glm-5.3"),
    Provider("moonshot", "https://api.moonshot.cn/v1", "kimi-k2.5", wants_reasoning=True),
    Provider("moonshot_abroad", "https://api.moonshot.ai/v1", "kimi-k2.5", wants_reasoning=True),
    Provider("gemini", "https://generativelanguage.googleapis.com/v1beta/openai", signs_calls=True),
    Provider("openrouter", "https://openrouter.ai/api/v1", "anthropic/claude-haiku-4.5"),
    Provider("ollama", "http://localhost:11434/v1", needs_key=False),
    Provider("lm_studio", "http://127.0.0.1:1234/v1", needs_key=False),
    Provider("llama_cpp", "http://localhost:8080/v1", "default", needs_key=False),
    CUSTOM,
)


def model_address(settings: Settings) -> str:
    """The address that was set, else the chosen provider's, else OpenAI's."""
    preset = next((provider.address for provider in PROVIDERS if provider.id == settings.provider), "")
    return settings.base_url.strip().rstrip("/") or preset or OPENAI.address


def find_provider(address: str) -> Provider:
    """By host and port, so that a typed address gets the same care as a preset."""
    return next((provider for provider in PROVIDERS if _server(provider.address) == _server(address)), CUSTOM)


def default_limits(address: str) -> Limits:
    """A server on this computer or the home network is slow and has a small context."""
    host = _server(address).rpartition(":")[0].strip("[]") or _server(address)
    try:
        nearby = ipaddress.ip_address(host).is_private
    except ValueError:
        nearby = is_loopback(address) or host.endswith((".local", ".lan", ".internal"))
    return LOCAL_LIMITS if nearby else HOSTED_LIMITS


def _server(address: str) -> str:
    try:
        return urlsplit(address).netloc.lower()
    except ValueError:
        return ""
