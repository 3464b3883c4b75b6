"""Exchange rates from Frankfurter, at most once a day. Offline, the last ones or the bundled table serve."""

import json
from datetime import date, datetime, timedelta
from pathlib import Path

from travel_agent.common.disk_cache import DiskCache
from travel_agent.common.money import Rates, known_currencies, use_rates
from travel_agent.common.texts import Message
from travel_agent.common.web import ServiceError, Web, reading_reply
from travel_agent.settings.values import Settings

_LIFETIME = timedelta(days=1)


class RateService:
    def __init__(self, settings: Settings, cache_dir: Path | None) -> None:
        self._web = Web(settings.origins.rates, offline=settings.offline, seconds=2.5)
        self._cache = DiskCache(cache_dir, "rates", Rates)

    async def refresh(self, now: datetime) -> list[Message]:
        """Returns the notices."""
        held, notices = await self._cache.get("USD"), []
        if self._web.is_allowed and not (held and held.is_fresh(now, _LIFETIME)):
            try:
                held = await self._cache.put("USD", await self._fetch(), now)
            except ServiceError as error:
                notices.append(Message("bookings.rates_failed", cause=error.cause))
        use_rates(held.value if held else None)
        return notices

    async def _fetch(self) -> Rates:
        body = await self._web.get(f"{self._web.origin}/v2/rates?base=USD")
        with reading_reply():
            rows = [row for row in json.loads(body) if row["quote"] in known_currencies() and 0 < row["rate"] < 1e9]
            days = sorted(date.fromisoformat(row["date"]) for row in rows)
            return Rates(as_of=days[len(days) // 2], per_usd={row["quote"]: row["rate"] for row in rows})
