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
    key_page: str = ""
    wants_reasoning: bool = False  # Refuses an earlier assistant message that lacks `reasoning_content`.
    signs_calls: bool = False

    @property
    def needs_key(self) -> bool:
        return bool(self.key_page)


@dataclass(frozen=True)
class Limits:
    timeout_seconds: float
    prompt_tokens: int


LOCAL_LIMITS = Limits(timeout_seconds=300, prompt_tokens=4096)
HOSTED_LIMITS = Limits(timeout_seconds=60, prompt_tokens=16_000)
OPENAI = Provider("openai", "https://api.openai.com/v1", key_page="https://platform.openai.com/api-keys")
CUSTOM = Provider("custom", "")
PROVIDERS = (
    OPENAI,
    Provider(
        "deepseek",
        "https://api.deepseek.com",
        "deepseek-flash",
        "https://platform.deepseek.com/api_keys",
        wants_reasoning=True,
    ),
    Provider(
        "qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", key_page="https://bailian.console.aliyun.com"
    ),
    Provider(
        "qwen_abroad",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        key_page="https://modelstudio.console.alibabacloud.com",
    ),
    Provider("modelscope", "https://api-inference.modelscope.cn/v1", key_page="https://modelscope.cn/my/myaccesstoken"),
    Provider("siliconflow", "https://api.siliconflow.cn/v1", key_page="https://cloud.siliconflow.cn/account/ak"),
    Provider(
        "siliconflow_abroad", "https://api.siliconflow.com/v1", key_page="https://cloud.siliconflow.com/account/ak"
    ),
    Provider("zhipu", "https://open.bigmodel.cn/api/paas/v4", "glm-5.3", "https://open.bigmodel.cn/usercenter/apikeys"),
    Provider("zhipu_abroad", "https://api.z.ai/api/paas/v4", "glm-5.3", "https://z.ai/manage-apikey/apikey-list"),
    Provider(
        "moonshot",
        "https://api.moonshot.cn/v1",
        "kimi-k2.6",
        "https://platform.moonshot.cn/console/api-keys",
        wants_reasoning=True,
    ),
    Provider(
        "moonshot_abroad",
        "https://api.moonshot.ai/v1",
        "kimi-k2.6",
        "https://platform.moonshot.ai/console/api-keys",
        wants_reasoning=True,
    ),
    Provider(
        "gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        key_page="https://aistudio.google.com/apikey",
        signs_calls=True,
    ),
    Provider("openrouter", "https://openrouter.ai/api/v1", "anthropic/claude-haiku-4.5", "https://openrouter.ai/keys"),
    Provider("ollama", "http://localhost:11434/v1"),
    Provider("lm_studio", "http://127.0.0.1:1234/v1"),
    Provider("llama_cpp", "http://localhost:8080/v1", "default"),
    CUSTOM,
)


def local_providers() -> list[Provider]:
    return [provider for provider in PROVIDERS if provider.address and is_loopback(provider.address)]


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
