"""Masks identity, passport, card and phone numbers, passwords and keys, before anything else sees a message."""

import re
from typing import Literal

from travel_agent.common.folding import fold_text

Secret = Literal["identity", "passport", "card", "phone", "password", "key"]
MASK = "•••"
_IS = (
    r"(?:\s{0,3}(?:号码|号|numbers?|nos?\.?|#|codes?|details|is|are|was|分别|是|为|就是|改成|设为|如下|[:=]|'s|-\s)){0,5}"
    r"\s{0,3}[\"'「]?"
)
_START, _END = r"(?<![a-z0-9])", r"(?![a-z0-9])"
_HAS_DIGIT = r"(?=[a-z-]{0,20}\d)"
_PASSWORD = r"(?:password|passcode|passwd|\bpwd|\bpin|\bcvv|\bcvc|security code|door code|密码|口令|验证码|安全码)"
_OF_WHAT = r"(?: (?:for|to|of|on) [a-z' ]{1,30}?)?"
_TOLD = r"(?:\s{0,3}(?:is|are|was|是|为|改成|设为|[:=])){1,2}\s{0,3}"
# Six digits or more, however they are spaced or dotted, with a few letters about them. Not a date.
_NUMBER = (
    r"(?!\d{4}[-./]\d\d?[-./]\d\d?(?![-./]?\d)|\d\d?[-./]\d\d?[-./]\d{4}(?![-./]?\d))"
    r"(?:[a-z]{1,2}[ .-]?|[a-z]{3,5}-?)?\(?\d(?:[ .·()/-]{0,3}\d|[a-z]{1,3}\d){5,24}(?:[ -]?x|[a-z]{1,3}|\(\w\))?"
    + _END
)
_WHOSE = r"(?:[^\d:,.\n]{1,12}: ?)?"
_NEXT = r"(?: ?\([^()]{1,20}\))?(?:[\s,;、/&和与及-]|and|or){1,6}" + _WHOSE
_NUMBERS = rf"(?P<secret>{_NUMBER}(?:{_NEXT}{_NUMBER}){{0,20}})"
_DIGITS = r"\d(?:[ .-]{0,2}\d){2,40}(?![!-+/-~])"
_QUOTED = r"\"[^\"\n]{3,200}\"|'[^'\n]{3,200}'|「[^」\n]{2,200}」"
_WORDS = r"[a-z]+(?: (?!(?:and|but|so|please|can|could|what|for|if|i) )[a-z]+){1,9}(?=[.,。]?(?:\s|$))"
# The group `secret` is masked. A number that is named comes first, since its shape may be anything.
_PATTERNS: list[tuple[Secret, str]] = [
    ("key", _START + r"(?P<secret>(?:sk|pk|tvly|ghp|gho|hf|xox[bp]|gsk)[-_][a-z0-9_-]{8,400}"
                     r"|aiza[a-z0-9_-]{20,100}|akia[a-z0-9]{16})"),
    ("key", rf"(?:api[ _-]?key|\bkey|token|secret|密钥|秘钥|令牌){_IS}{_HAS_DIGIT}(?P<secret>[a-z0-9_.-]{{12,400}})"),
    ("password", rf"(?:pass ?phrase|(?:seed|recovery) phrase|助记词|密码短语){_OF_WHAT}{_TOLD}"
                 r"(?P<secret>(?:[^.。!?\n]|[.!?](?=\S)){3,400})"),
    ("password", rf"{_PASSWORD}s?{_OF_WHAT}{_TOLD}"
                 rf"(?P<secret>{_QUOTED}|{_DIGITS}|{_WORDS}|(?:[!-+.-~-]|,(?=[!-~])){{3,200}})"),
    ("password", rf"{_PASSWORD}\s{{0,3}}(?=[!-~]{{0,40}}\d)(?P<secret>{_DIGITS}|[!-+.-~]{{3,200}})"),
    ("passport", rf"(?:passports?|护照|通行证){_IS}{_OF_WHAT}{_IS}{_WHOSE}{_NUMBERS}"),
    ("passport", rf"(?:passport|护照|通行证){_IS}{_HAS_DIGIT}(?P<secret>[a-z0-9]{{6,12}}){_END}"),
    ("identity", rf"(?:身份证|证件|驾照|社保|\bssn|social security|\bid cards?|\bids?|identity card|licen[cs]e"
                 rf"|national insurance){_IS}{_WHOSE}{_NUMBERS}"),
    ("card", rf"(?:\bcards?|\bamex|\biban|bank account|卡|银行账号){_IS}(?=(?:\D{{0,4}}\d){{12}}){_NUMBERS}"),
    ("identity", _START + r"(?P<secret>\d{6}[ -]?(?:19|20)\d{2}[01]\d[0-3]\d[ -]?\d{3}[\dx]|\d{3}-\d{2}-\d{4})" + _END),
    ("phone", r"(?P<secret>\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ -]?)?\d(?:[ .-]?\d){6,12})" + _END),
    ("card", _START + r"(?P<secret>\d{13,19}|\d{4}(?:[ .-]\d{4}){3}(?:[ -]\d{3})?|\d{4}[ -]\d{6}[ -]\d{5})" + _END),
    ("phone", r"(?:电话|手机|座机|phones?|mobiles?|\bcell|\btel|whatsapp|call me (?:at|on)|(?:my|our) numbers?)"
              + _IS + _NUMBERS),
    ("phone", _START + r"(?P<secret>1[3-9]\d(?:[ .-]?\d{4}){2}|0\d{2,4}[ -]?\d{3,4}[ -]?\d{3,4}"
                       r"|\(\d{3}\) ?\d{3}[ .-]\d{4}|\d{3}[ .-]\d{3}[ .-]\d{4})" + _END),
    ("passport", _START + r"(?P<secret>[a-z]{1,2}\d{7,8})" + _END),
    ("key", _START + _HAS_DIGIT + r"(?P<secret>[a-z0-9]{32,400})"),
]  # fmt: skip
# A booking's number may have the shape of a card's or a passport's.
_OF_A_BOOKING = re.compile(
    r"(?:order|booking|reservation|confirmation|itinerary|订单|预订|预约|确认|取票)(?: "
    r"?(?:号码?|编?[号码]|no\.?|number|id|code|ref\w*|is|为|是))*[\s:#]{0,4}$"
)
_COMPILED = [(kind, re.compile(pattern, re.ASCII)) for kind, pattern in _PATTERNS]


def mask_secrets(text: str) -> tuple[str, list[Secret]]:
    """The text with each secret replaced, and the kinds that were found."""
    kinds: list[Secret] = []
    for kind, pattern in _COMPILED:
        folded = fold_text(text)
        spans = [match.span("secret") for match in pattern.finditer(folded)]
        if kind not in ("password", "key"):
            spans = [span for span in spans if not _OF_A_BOOKING.search(folded[max(span[0] - 40, 0) : span[0]])]
        for start, end in reversed(spans):
            text = text[:start] + MASK + text[end:]
        if spans and kind not in kinds:
            kinds.append(kind)
    return text, kinds
