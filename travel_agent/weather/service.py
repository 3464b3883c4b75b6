"""A day's weather: from the cache, Open-Meteo, wttr.in or the month's climate."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from travel_agent.common.disk_cache import Cached, DiskCache
from travel_agent.common.texts import Message
from travel_agent.common.web import ServiceError, SharedWork, Web
from travel_agent.places.guide import Month, find_guide
from travel_agent.places.place import City
from travel_agent.settings.values import Settings
from travel_agent.weather import open_meteo, wttr
from travel_agent.weather.climate import fetch_month
from travel_agent.weather.forecast import Forecast
from travel_agent.weather.outlook import Outlook

Provider = Literal["open-meteo", "wttr"]
FRESH_FOR = timedelta(minutes=30)
DEADLINE_SECONDS = 4.2
HEAD_START_SECONDS = 1.5  # How long Open-Meteo has before wttr.in is asked too.
_FETCHERS = {"open-meteo": open_meteo.fetch_outlook, "wttr": wttr.fetch_outlook}


@dataclass(frozen=True)
class WeatherReport:
    forecast: Forecast | None = None
    notices: list[Message] = field(default_factory=list)


class WeatherService:
    """Use it from one event loop."""

    def __init__(self, settings: Settings, cache_dir: Path | None) -> None:
        self._webs: dict[Provider, Web] = {
            "open-meteo": Web(settings.origins.weather, offline=settings.offline),
            "wttr": Web(settings.origins.wttr, offline=settings.offline, seconds=DEADLINE_SECONDS - HEAD_START_SECONDS),
        }
        self._cache = DiskCache(cache_dir, "weather", Outlook)
        # A mirror serves the archive too, where Open-Meteo has a host of its own for it.
        archive = settings.origins.weather.replace("//api.open-meteo.com", "//archive-api.open-meteo.com")
        self._archive, self._months = Web(archive, offline=settings.offline), DiskCache(cache_dir, "climate", Month)
        self._archives: SharedWork[Month] = SharedWork()
        self._refreshes: SharedWork[ServiceError | None] = SharedWork()

    async def forecast(self, city: City, day: date, *, now: datetime, seconds: float | None = None) -> WeatherReport:
        """Never raises for a service's fault. `now` has an offset. `seconds` can only shorten the wait."""
        days_ahead = (day - _today_in(city, now)).days
        if days_ahead < 0:
            return WeatherReport()
        if days_ahead >= open_meteo.REACH_DAYS:
            return await self._typical(city, day, now)
        if city.latitude is None or city.longitude is None:
            return WeatherReport(notices=[Message("weather.not_located")])

        error = None
        stored = await self._stored(city)
        if not any(_settles(provider, entry, day, now) for provider, entry in stored.items()):
            try:
                async with asyncio.timeout(seconds):
                    error = await self._refreshes.run(_spot(city), lambda: self._refresh(city, now))
            except TimeoutError:
                error = ServiceError("timeout")
            stored = await self._stored(city)

        covering = [provider for provider, entry in stored.items() if day in entry.value.days]
        if covering:
            provider = max(covering, key=lambda name: (stored[name].is_fresh(now, FRESH_FOR), stored[name].fetched_at))
            forecast = _forecast_from(provider, stored[provider], city, day, now)
            outdated = error and error.fault != "offline" and not stored[provider].is_fresh(now, FRESH_FOR)
            return WeatherReport(forecast, [Message("weather.stale", cause=error.cause)] if error and outdated else [])
        if error is None:
            return await self._typical(city, day, now)
        if error.fault == "offline":
            return WeatherReport(notices=[Message("weather.offline")])
        return WeatherReport(notices=[Message("weather.unavailable", cause=error.cause)])

    async def _typical(self, city: City, day: date, now: datetime) -> WeatherReport:
        guide, month, fetched_at = find_guide(city), None, None
        if guide:
            month = guide.climate[day.month - 1]
        elif city.latitude is not None:
            key = f"{_spot(city)} {day.month}"
            held = await self._months.get(key)
            with suppress(ServiceError):
                held = held or await self._months.put(
                    key,
                    await self._archives.run(key, lambda: fetch_month(self._archive, city, day.month, now.date())),
                    now,
                )
            month, fetched_at = (held.value, held.fetched_at) if held else (None, None)
        if month is None:
            return WeatherReport(notices=[Message("weather.out_of_reach")])
        return WeatherReport(
            Forecast(city=city, day=day, source="typical", fetched_at=fetched_at, **month.model_dump())
        )

    async def _stored(self, city: City) -> dict[Provider, Cached[Outlook]]:
        return {name: entry for name in self._webs if (entry := await self._cache.get(f"{name} {_spot(city)}"))}

    async def _refresh(self, city: City, now: datetime) -> ServiceError | None:
        """None as soon as either provider has answered; else the first one's fault."""
        attempts: list[asyncio.Task[ServiceError | None]] = []
        try:
            for provider, web in self._webs.items():
                if web.is_allowed:
                    attempts.append(asyncio.create_task(self._fetch(provider, city, now)))
                    await asyncio.wait(attempts, timeout=HEAD_START_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                    if any(attempt.done() and attempt.result() is None for attempt in attempts):
                        return None
            for finished in asyncio.as_completed(attempts):
                if await finished is None:
                    return None
            return attempts[0].result() if attempts else ServiceError("offline")
        finally:
            for attempt in attempts:
                attempt.cancel()

    async def _fetch(self, provider: Provider, city: City, now: datetime) -> ServiceError | None:
        try:
            outlook = await _FETCHERS[provider](self._webs[provider], city)
        except ServiceError as error:
            return error
        if not any(day >= _today_in(city, now) for day in outlook.days):
            return ServiceError("unreadable")
        await self._cache.put(f"{provider} {_spot(city)}", outlook, now)
        return None


def _spot(city: City) -> str:
    return f"{city.latitude:.2f},{city.longitude:.2f}"


def _today_in(city: City, now: datetime) -> date:
    return (now.astimezone(ZoneInfo(city.timezone)) if city.timezone else now).date()


def _settles(provider: Provider, entry: Cached[Outlook], day: date, now: datetime) -> bool:
    """Whether asking again would be in vain. wttr.in's three days leave later ones to try for."""
    return entry.is_fresh(now, FRESH_FOR) and (provider == "open-meteo" or day in entry.value.days)


def _forecast_from(provider: Provider, entry: Cached[Outlook], city: City, day: date, now: datetime) -> Forecast:
    is_current = day == _today_in(city, now) and entry.is_fresh(now, FRESH_FOR)
    return Forecast(
        city=city,
        day=day,
        source=provider,
        **entry.value.days[day].model_dump(),
        now_temperature=entry.value.now_temperature if is_current else None,
        now_condition=entry.value.now_condition if is_current else None,
        fetched_at=entry.fetched_at,
        age_minutes=max(0, (now - entry.fetched_at) // timedelta(minutes=1)),
    )
