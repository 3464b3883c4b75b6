"""Which addresses may be reached."""

import ipaddress
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def may_reach(url: str, *, offline: bool) -> bool:
    return not offline or is_loopback(url)
