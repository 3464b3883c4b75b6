from datetime import UTC, datetime, timedelta

import pytest

from travel_agent.common.disk_cache import DiskCache
from travel_agent.places.place import City

pytestmark = pytest.mark.anyio
NOW, HOUR, CITY = datetime(2026, 5, 1, tzinfo=UTC), timedelta(hours=1), City(name_zh="丽江")


async def test_an_entry_survives_a_restart_with_its_age(tmp_path):
    await DiskCache(tmp_path, "cache", City).put("a/b", CITY, NOW)
    entry = await DiskCache(tmp_path, "cache", City).get("a/b")
    assert entry.value == CITY
    assert [entry.is_fresh(NOW + hours * HOUR, 2 * HOUR) for hours in (-1, 1, 3)] == [False, True, False]


async def test_a_damaged_entry_is_a_miss(tmp_path):
    await DiskCache(tmp_path, "", City).put("key", CITY, NOW)
    next(tmp_path.glob("*.json")).write_bytes(b'{"value": \xff')
    assert await DiskCache(tmp_path, "", City).get("key") is None


async def test_an_unwritable_cache_still_serves_this_run(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file", "cache", City)
    await cache.put("key", CITY, NOW)
    assert (await cache.get("key")).value == CITY


async def test_the_folder_does_not_grow_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr("travel_agent.common.disk_cache.MAX_ENTRIES", 2)
    for key in "abcd":
        await DiskCache(tmp_path, "", City).put(key, CITY, NOW)
    assert len(list(tmp_path.iterdir())) == 2
