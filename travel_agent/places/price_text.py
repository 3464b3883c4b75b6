"""An adult's ticket price from free text.

The text becomes a string of token kinds, and only shapes that leave no doubt give a price:
`A` an amount or "free", `N` a bare number, `D` "adult", `K` a concession or an extra, `H` "half price",
`X` any other word, and `,` a break between clauses.
"""

import re

from travel_agent.common.folding import fold_text
from travel_agent.common.money import known_currencies

Price = tuple[float, str | None]
MAX_LENGTH = 400

_CURRENCY_WORDS = {
    "CNY": ("cn¥", "rmb", "yuan", "人民币", "元人民币", "块钱", "块"),
    "USD": ("us$", "美元", "美金"),
    "EUR": ("€", "euros", "euro", "欧元", "欧"),
    "GBP": ("£", "pounds", "pound", "英镑"),
    "JPY": ("jp¥", "yen", "日元", "日圆", "円"),
    "HKD": ("hk$", "港元", "港币"),
    "MOP": ("mop$", "澳门元", "澳门币"),
    "TWD": ("nt$", "新台币", "台币"),
    "KRW": ("₩", "won", "韩元"),
    "SGD": ("s$", "新加坡元", "新币"),
    "THB": ("฿", "baht", "泰铢"),
    "MYR": ("rm", "ringgit"),
    "VND": ("₫", "dong"),
    "IDR": ("rp",),
    "PHP": ("₱",),
    "INR": ("₹",),
    "TRY": ("₺", "tl"),
    "CZK": ("kc",),
    "PLN": ("zł",),
    "HUF": ("ft",),
    "RUB": ("₽",),
    "CAD": ("ca$", "c$", "加元"),
    "AUD": ("au$", "a$", "澳元"),
    "NZD": ("nz$",),
    "BRL": ("r$",),
    "ZAR": ("rand",),
    "LBP": ("ll", "lbp"),
    "HRK": ("kuna", "kn"),
}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN", "MOP", "ARS", "CLP", "COP")
# A sign that several currencies share means the local one if that is among them, else the second value.
_SHARED_SIGNS: dict[str, tuple[tuple[str, ...], str | None]] = {
    "¥": (("CNY", "JPY"), None),
    "元": (("CNY", "TWD", "HKD", "MOP"), "CNY"),
    "$": (_DOLLARS, "USD"),
    "dollar": (_DOLLARS, "USD"),
    "dollars": (_DOLLARS, "USD"),
    "r": (("ZAR",), None),
    "lira": (("TRY",), None),
    "peso": (("MXN", "ARS", "CLP", "COP", "PHP", "CUP"), None),
    "pesos": (("MXN", "ARS", "CLP", "COP", "PHP", "CUP"), None),
    "rupees": (("INR", "LKR", "NPR", "MUR"), None),
    "rs": (("INR", "LKR", "NPR", "MUR"), None),
    "dirham": (("AED", "MAD"), None),
    "dirhams": (("AED", "MAD"), None),
    "kr": (("SEK", "NOK", "DKK", "ISK"), None),
}
_CURRENCIES = {word: code for code, words in _CURRENCY_WORDS.items() for word in words}
_CURRENCIES |= {code.lower(): code for code in known_currencies()}
_SIGN = "|".join(map(re.escape, sorted([*_CURRENCIES, *_SHARED_SIGNS], key=len, reverse=True)))
_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d\d?)?(?!\d)|\d{1,9}(?:[.,]\d\d?)?(?!\d)"
_TOKEN = re.compile(
    rf"""(?P<A>(?P<before>{_SIGN})\ ?(?P<first>{_NUMBER})元?|(?P<second>{_NUMBER})\ ?(?P<after>{_SIGN})(?![a-z\d])
        |(?:free(?:\ of\ charge)?|gratis
        |no\ (?:charge|(?:entry\ |entrance\ |admission\ )?fees?(?:\ are\ charged)?))\b
        |免费|免门票|免票|不收费|无需门票|不要门票)
    |(?P<N>{_NUMBER})
    |(?P<D>(?:adults?|foreigners?|international|general|standard|regular|full|high\ season
        |peak\ season)\b|成人|大人|全价|全票|普通|旺季)
    |(?P<K>(?:child(?:ren)?|kids?|youths?|students?|seniors?|concessions?|reduced|under|family|families|groups?
        |pensioners?|thais?|locals?|residents?|citizens?|cars?|combined|annual|rent|with\ a\ guide
        |members?|(?:low|off)[ -]season|audio\ ?guides?|parking|(?:special|temporary)\ exhibit(?:ion)?s?)\b
        |儿童|小孩|学生|老年人|老人|长者|优惠|团体|淡季|讲解|停车|特展|岁以[上下])
    |(?P<H>half[ -]price|半价|半票)
    |(?P<skip>(?:admission|entry|entrance|tickets?|price|fee|costs?|is|are|for|each|per\ person|pp|to\ enter|about
        |around|approx|c\.|daily\ charge|always|(?:booking|reservations?)\ (?:required|needed)
        |donations?\ (?:welcome|accepted|appreciated))\b
        |/\ ?(?:person\b|人|位|张)|门票|票价|价格|每人|一人|开放|入场|参观|入园|[需须]要?(?:提前)?预约|[票为约:\s])
    |(?P<break>[,;.。、()/|])
    |(?P<X>[a-z]+|.)""",
    re.VERBOSE,
)
# What a ticket includes says nothing of its price.
_ASIDE = re.compile(r"\([^()\d]*\+[^()\d]*\)|,? (?:this )?includ(?:es|ing) [^,;.\d]*|(?<=free entrance) and tours")
_CONCESSION_COMMA = re.compile(r"(?:(?<=child)|(?<=children)|(?<=thais)|(?<=car)|(?<=students)|(?<=under 18))[,;]")
_PLAIN_CLAUSE = re.compile(r"D*[AN]D*")


def parse_price(text: str, default_currency: str | None) -> Price | None:
    """The amount and its currency, which is None for a sign that could be several. None when unsure."""
    if len(text) > MAX_LENGTH:
        return None
    text = _ASIDE.sub(
        "",
        re.sub(r"(?<=adults)[;,](?= ?(?:\D{0,4}\d))|(?<=adult),|(?<=foreigners),", " ", fold_text(text)),
    )
    text = _CONCESSION_COMMA.sub(" ", text)
    tokens = [token for token in _TOKEN.finditer(text) if token.lastgroup != "skip"]
    shape = "".join("," if token.lastgroup == "break" else str(token.lastgroup) for token in tokens)
    clauses = _clauses(shape)
    plain = [(start, clause) for start, clause in clauses if _PLAIN_CLAUSE.fullmatch(clause)]
    chosen = [(start, clause) for start, clause in plain if "D" in clause] or plain
    if len(chosen) != 1 or (re.fullmatch(",*A,K,*", shape) and text.rstrip().endswith(")")):  # "€4 (children)"
        return None
    start, clause = chosen[0]
    price = _read_amount(tokens[start + len(clause) - len(clause.lstrip("D"))], default_currency)
    for other_start, other in clauses:
        amounts = [token for token in tokens[other_start : other_start + len(other)] if token.lastgroup == "A"]
        all_free = bool(amounts) and all(_read_amount(token, None)[0] == 0 for token in amounts)
        # "Children €4" and "free on Sundays" stand apart. "Sundays only" and "tower €9" cast doubt on the price.
        is_concession = "K" in other and (
            bool(amounts) or set(other) == {"K"} or "H" in other or ("N" in clause and "N" in other)
        )
        if other_start != start and not (is_concession or (all_free and price[0] > 0 and "X" in other)):
            return None
    return price


def names_concession(text: str) -> bool:
    return any(token.lastgroup == "K" for token in _TOKEN.finditer(fold_text(text)))


def _clauses(shape: str) -> list[tuple[int, str]]:
    """Each with its offset. Unpunctuated lists are split too: "adults €8 children €4", "€8 adults €4 children"."""
    found = []
    for part in re.finditer(r"[^,]+", shape):
        head = re.match(r"D*[AN](?=K.*[ANH]$)|[AN]D+(?=[AN].*K)", part[0])
        cut = head.end() if head else 0
        found += [(part.start(), part[0][:cut]), (part.start() + cut, part[0][cut:])]
    return [(start, clause) for start, clause in found if clause]


def _read_amount(token: re.Match[str], local: str | None) -> Price:
    number = token["first"] or token["second"] or token["N"] or "0"
    amount = float(re.sub(r",(?=\d{3})", "", number).replace(",", "."))
    sign = token["before"] or token["after"]
    if sign in _SHARED_SIGNS:
        sharers, otherwise = _SHARED_SIGNS[sign]
        return amount, local if local in sharers else "CNY" if token[0].endswith("元") else otherwise
    return amount, _CURRENCIES[sign] if sign else local
