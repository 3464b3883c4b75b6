"""Keys and addresses as people paste them."""

import re
import unicodedata
from urllib.parse import urlsplit

from travel_agent.common.network import is_loopback
from travel_agent.common.texts import RefusalError

MAX_KEY_LENGTH = 4096
_AROUND = " \t\r\n\"'“”‘’\u200b\ufeff"
_ADDRESS = re.compile(r"https?://(?:[\w.{}-]++|\[[0-9a-f:]++\])(?::\d++)?(?:/[\w.~%@:+=/-]*+)?", re.ASCII | re.I)


def clean_key(text: str) -> str:
    """Without the spaces, quotes or "Bearer" that came along. A refusal never quotes the key."""
    key = unicodedata.normalize("NFKC", text).strip(_AROUND).removeprefix("Bearer ").strip(_AROUND)
    if len(key) > MAX_KEY_LENGTH or not re.fullmatch(r"[!-~]*", key):
        raise RefusalError("settings.bad_key")
    return key


def clean_address(text: str) -> str:
    """With a scheme and without the endpoint's own path. A refusal never quotes it, as it may hold a password."""
    address = unicodedata.normalize("NFKC", text).strip(_AROUND)
    if "://" not in address:
        plain = is_loopback(f"http://{address}") or re.match(r"[\d.]++(?:[:/]|\Z)", address)
        address = f"{'http' if plain else 'https'}://{address}"
    try:
        parts = urlsplit(address)
        valid = _ADDRESS.fullmatch(address) and parts.port != 0 and (parts.hostname or "").encode("idna")
    except ValueError:
        valid = None
    if not valid:
        raise RefusalError("settings.bad_address")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/chat/completions')}"
