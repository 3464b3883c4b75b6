import time
from datetime import UTC, date, datetime

import pytest
import yaml

from tests.support.loopback import Reply
from tests.support.services import FAILURES, amap, amap_point, city_page, hanging, listing, tavily, wikivoyage
from travel_agent.places.catalog import Catalog
from travel_agent.places.cities import city_named
from travel_agent.places.guide import load_guide
from travel_agent.places.place import Located, Place
from travel_agent.places.sources.amap import from_gcj02
from travel_agent.settings.values import Keys, Origins, Settings

pytestmark = pytest.mark.anyio
NOW = datetime(2026, 5, 1, tzinfo=UTC)
BEIJING, TOWN, BOSTON = city_named("Beijing"), city_named("Leshan"), city_named("Boston")
KEYS = Keys(tavily="tavily-secret", amap="amap-secret")
PAGES = {
    "Leshan": city_page(
        29.56,
        103.76,
        see=listing("Black Dragon Pool", alt="黑龙潭") + listing("Mu Palace") + listing("Lion Hill"),
        eat=listing("Noodle House", "eat"),
        sleep=listing("Old Inn", "sleep"),
    )
}
POOL = amap_point("黑龙潭景区", "103.763,29.577", cost="50.00", opentime_week="周一至周日 07:00-19:00")


@pytest.fixture
def catalog(data_dir):
    """Offline, so that only the servers given can be reached."""

    def make(keys=KEYS, **servers):
        origins = Origins(**{name: server.url for name, server in servers.items()})
        return Catalog(Settings(offline=True, origins=origins), keys, data_dir)

    return make


async def search(catalog, city=TOWN, query=""):
    return await catalog.search(city, lang="en", query=query, now=NOW)


async def test_a_guide_city_gets_guide_imports_and_tavily(serve, catalog):
    web, unused = serve(tavily("Beijing has much. Paper Kite Museum is small. Admission is 15 yuan.")), serve(amap())
    places = catalog(tavily=web, wikivoyage=unused, amap=unused)
    places.own.add(BEIJING, [Place(id="mine", city="beijing", name_zh="我家后院")])
    found = await search(places, BEIJING, "rainy day indoor museums " + "x" * 500)
    assert found.places[:-1] == places.local_places(BEIJING)
    assert [(place.name("en"), place.source, place.price) for place in found.places[-2:]] == [
        ("我家后院", "imported", None),
        ("Paper Kite Museum", "tavily", 15),
    ]
    assert (found.links, found.notices) == ((("A travel page", "https://example.org/1"),), [])
    (request,) = web.requests
    query = request.json()["query"]
    assert ("Beijing rainy day indoor museums" in query, len(query)) == (True, 400)
    assert (request.headers["authorization"], unused.requests) == ("Bearer tavily-secret", [])
    assert places.own_cities() == (BEIJING,)


async def test_another_city_merges_its_sources_and_keeps_nothing_from_amap(serve, catalog, data_dir):
    points = (
        POOL,
        amap_point("东巴博物馆", cost=[]),
        amap_point("黑龙潭南门", parent="B01"),
        amap_point("旧塔(暂停开放)"),
        amap_point("天安门", "116.39,39.9"),
    )
    maps = serve(amap(*points))
    places = catalog(wikivoyage=serve(wikivoyage(PAGES)), amap=maps)
    found = await search(places)
    assert [place.name("en") for place in found.places] == ["Black Dragon Pool", "Mu Palace", "Lion Hill", "东巴博物馆"]
    pool, museum = found.places[0], found.places[-1]
    assert (pool.price, pool.hours, museum.price, museum.indoor) == (50, "07:00-19:00", None, True)
    assert 0.1 < pool.distance_km(Located(latitude=29.577, longitude=103.763)) < 0.7
    assert (await search(places), len(maps.requests)) == (found, 2)
    assert not any("东巴" in path.read_text(encoding="utf-8") for path in data_dir.rglob("*.json"))


def test_amap_coordinates_are_shifted_back():
    assert from_gcj02(39.90869, 116.39747) == pytest.approx((39.90729, 116.39123), abs=2e-5)


async def test_nothing_is_sent_without_a_key_or_to_amap_outside_china(serve, catalog, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "not-ours")
    server = serve(lambda request: {})
    keyless = catalog(Keys(tavily=" "), tavily=server, amap=server)
    await search(keyless)
    assert await keyless.closure_notice(load_guide("beijing").places[0], BEIJING, NOW.date()) is None
    await search(catalog(amap=server), BOSTON)
    assert server.requests == []


async def test_offline_is_only_mentioned_when_nothing_is_known(catalog):
    assert (await search(catalog(), BEIJING)).notices == []
    assert [notice.text_id for notice in (await search(catalog())).notices] == ["sources.search_offline"]


@pytest.mark.parametrize("failure", FAILURES)
async def test_each_failing_source_gives_one_notice(serve, catalog, failure):
    reply, fault = FAILURES[failure]
    server = serve(lambda request: reply)
    found = await search(catalog(wikivoyage=server, amap=server, tavily=server))
    assert [(notice.values["source"].render("en"), notice.values["cause"].text_id) for notice in found.notices] == [
        (source, f"sources.{fault}") for source in ("Wikivoyage", "Amap", "Tavily")
    ]


@pytest.mark.parametrize(
    ("source", "reply", "words"),
    [
        ("tavily", Reply({"detail": {"error": "bad tavily-secret"}}, status=401), "did not accept the key"),
        ("tavily", Reply({"detail": {"error": "plan"}}, status=432), "quota is used up"),
        ("amap", {"status": "0", "info": "INVALID_USER_KEY"}, "did not accept the key"),
        ("amap", {"status": "0", "info": "USER_DAILY_QUERY_OVER_LIMIT"}, "quota is used up"),
        ("amap", {"status": "0", "info": "CUQPS_HAS_EXCEEDED_THE_LIMIT"}, "too many requests"),
    ],
)
async def test_a_refused_key_is_explained(serve, catalog, source, reply, words):
    found = await search(catalog(wikivoyage=serve(wikivoyage(PAGES)), **{source: serve(lambda request: reply)}))
    (notice,) = (notice.render("en") for notice in found.notices)
    assert (words in notice, "secret" in notice, len(found.places)) == (True, False, 3)


async def test_empty_results_are_no_fault(serve, catalog):
    found = await search(catalog(wikivoyage=serve(wikivoyage({})), amap=serve(amap()), tavily=serve(tavily())))
    assert (found.places, found.links, found.notices) == ((), (), [])


async def test_slow_sources_do_not_hold_back_the_others(serve, catalog):
    started, slow = time.monotonic(), serve(hanging)
    found = await search(catalog(wikivoyage=serve(wikivoyage(PAGES)), amap=slow, tavily=slow))
    assert time.monotonic() - started < 3.9
    assert len(found.places) == 3
    assert [notice.render("en") for notice in found.notices] == [
        f"{source} did not answer in time, so its results are missing." for source in ("Amap", "Tavily")
    ]


async def test_a_late_answer_serves_the_next_search(serve, catalog, monkeypatch):
    respond = wikivoyage(PAGES)
    server = serve(lambda request: Reply(respond(request), delay=0.3))
    places = catalog(wikivoyage=server)
    with monkeypatch.context() as patch:
        patch.setattr("travel_agent.places.catalog.DEADLINE_SECONDS", 0.1)
        assert (await search(places)).places == ()
    assert len((await search(places)).places) == 3
    assert sum(request.query.get("titles", "").startswith("Leshan") for request in server.requests) == 1


async def test_damaged_imports_leave_the_guide_with_a_notice(catalog, data_dir):
    places = catalog()
    data_dir.mkdir()
    places.own.path.write_bytes(b"damaged" * 100)
    found = await search(places, BEIJING)
    assert (found.places, found.notices[0].text_id) == (load_guide("beijing").places, "sources.own_damaged")


async def test_amenities(serve, catalog):
    maps = serve(amap(restaurants=[amap_point("阿妈小吃", keytag="云南菜", cost="45")]))
    places = catalog(wikivoyage=serve(wikivoyage(PAGES)), amap=maps)
    assert (await places.amenities(BEIJING, lang="en", now=NOW)).dishes == load_guide("beijing").dishes
    found = await places.amenities(TOWN, lang="zh", now=NOW)
    assert [area.name("zh") for area in found.eat + found.stay] == ["阿妈小吃", "Noodle House", "Old Inn"]
    assert (found.source, found.eat[0].why_zh) == ("wikivoyage", "云南菜")
    assert "ss=Boston" in places.hotel_search_url(BOSTON, "en")


async def test_a_closure_notice_holds_for_its_date_and_costs_one_search(serve, catalog):
    server = serve(tavily("Paper Kite Museum is closed on 3 May 2026."))
    places, place = catalog(tavily=server), Place(id="x", city="boston", name_en="Paper Kite Museum")
    for _ in range(2):
        assert (await places.closure_notice(place, BOSTON, date(2026, 5, 3))).url == "https://example.org/1"
    assert len(server.requests) == 1
    assert await places.closure_notice(place, BOSTON, date(2026, 5, 4)) is None
    assert await catalog(tavily=serve(lambda _: Reply(status=500))).closure_notice(place, BOSTON, NOW.date()) is None


@pytest.mark.parametrize("name", ["search-bound-params.yaml", "search-include-domains.yaml"])
async def test_recorded_tavily_replies_give_links_and_no_places(serve, catalog, shared, name):
    cassette = yaml.safe_load((shared / "recordings" / "tavily" / name).read_bytes())
    reply = cassette["interactions"][0]["response"]["parsed_body"]
    found = await search(catalog(tavily=serve(lambda request: reply)), BOSTON)
    assert (found.places, [url for _, url in found.links]) == ((), [result["url"] for result in reply["results"]])
