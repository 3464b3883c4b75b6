import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.loopback import Reply
from tests.support.services import city_page, listing, wikivoyage
from travel_agent.places.cities import city_named
from travel_agent.places.place import City
from travel_agent.places.sources.base import Question
from travel_agent.places.sources.wikitext import Page, read_listings
from travel_agent.places.sources.wikivoyage import Wikivoyage
from travel_agent.settings.values import Origins, Settings

pytestmark = pytest.mark.anyio
NOW = datetime(2026, 5, 1, tzinfo=UTC)
TOWN = City(name_en="Alder", region="Ohio", country="US", latitude=40, longitude=-83, currency="USD")


@pytest.fixture
def ask(tmp_path):
    async def run(server, city=TOWN, *, edition="en", now=NOW):
        settings = Settings(offline=True, origins=Origins(wikivoyage=server.url) if server else Origins())
        return await Wikivoyage(settings, tmp_path, edition).places(Question(city, "en", now))

    return run


def names(found):
    return [place.name("en") for place in found.places]


def read(text, city=TOWN, edition="en"):
    return read_listings(Page("Alder", "https://example.org/Alder", text), city, edition)


def test_a_listing_becomes_a_place():
    text = listing(
        "[[Alder Hill|Alder]] '''Art''' Museum", "See", lat=40.01, long=-83.01, hours="Tu-Su 10AM&ndash;5PM",
        price="{{USD|12}}", url="javascript:x", wikidata="Q7", content="Set {{km|2}} out.<ref>A book</ref>",
    )  # fmt: skip
    (place,) = read("== See ==\n" + text).places
    assert (place.id, place.name_en, place.why_en) == ("alder.q7", "Alder Art Museum", "Set 2 km out.")
    assert (place.price, place.currency, place.hours, place.website) == (12, "USD", "Tu-Su 10:00-17:00", None)
    assert (place.categories, place.indoor, place.source_url) == (("art", "museum"), True, "https://example.org/Alder")


def test_what_does_not_parse_is_shown_as_written():
    (place,) = read("==See==\n" + listing("Mill", hours="In season", price="Varies", lat="{{x}}", long=999)).places
    assert (place.hours, place.hours_text, place.price, place.price_text) == (None, "In season", None, "Varies")
    assert place.latitude is None


def test_only_open_sights_in_the_right_sections_count():
    text = "==Get in==\n" + listing("Bus depot", "listing") + "==See==\n" + listing("Old Mill", "listing")
    text += listing("Shut Gallery", content="Permanently closed.") + listing("{{label|Q1}}")
    text += f"<!--\n{listing('Hidden')}-->\n==Do==\n" + listing("Go jogging", "do")
    text += "===Festivals===\n====May====\n" + listing("Art Fair", "do", lat=40, long=-83)
    text += "==Sleep==\n" + listing("Inn", "sleep", price="$90", content="Quiet rooms. From $90 a night.")
    listings = read(text)
    assert names(listings) == ["Old Mill"]
    assert [(area.name_en, area.why_en) for area in listings.stay] == [("Inn", "Quiet rooms.")]


def test_unclosed_listings_do_not_swallow_the_next():
    assert names(read("==See==\n" + "{{see|name=Cut|content=" * 20_000 + listing("Mill"))) == ["Mill"]


def test_the_chinese_edition():
    text = "==景點==\n===城北===\n" + listing("丽江站", "listing")
    text += listing(
        "-{zh-hant:黑龍潭;zh-hans:黑龙潭}-公园",
        "listing",
        alt="Black Dragon Pool",
        description="看雪山。",
        price="免費",
    )
    (place,) = read(text, city_named("Lijiang"), "zh").places
    assert (place.name_zh, place.name_en, place.why_zh, place.price) == (
        "黑龙潭公园",
        "Black Dragon Pool",
        "看雪山。",
        0,
    )


async def test_districts_are_followed_credited_and_kept_for_offline_use(serve, ask):
    regions = "{{Regionlist\n| region1name=[[Alder/North|North]]\n| region2items=[[Eastside]], [[Faraway]]\n}}"
    pages = {
        "Alder": city_page(40, -83, introduction=regions),
        "Alder/North": city_page(40.1, -83, see=listing("North Tower")),
        "Eastside": city_page(40, -82.9, see=listing("East Park")),
        "Faraway": city_page(10, 10, see=listing("Far Tower")),
    }
    server = serve(wikivoyage(pages))
    found = await ask(server)
    assert names(found) == ["North Tower", "East Park"]
    assert found.places[0].source_url == "https://en.wikivoyage.org/wiki/Alder/North"
    assert [title for title, _ in found.links] == ["Wikivoyage: Alder (shortened)", "CC BY-SA 4.0"]
    assert (await ask(server), await ask(None), len(server.requests)) == (found, found, 2)
    old = await ask(None, now=NOW + timedelta(days=60))
    assert (old.places, "a copy saved on Fri 1 May" in old.notices[0].render("en")) == (found.places, True)


async def test_failing_districts_leave_the_main_page_with_a_notice(serve, ask):
    respond = wikivoyage({"Alder": city_page(40, -83, introduction="[[Alder/North]]", see=listing("Mill"))})
    found = await ask(serve(lambda request: Reply(status=429) if "/" in request.query["titles"] else respond(request)))
    assert (names(found), found.notices[0].text_id) == (["Mill"], "sources.districts_missing")


async def test_a_namesake_and_a_neighbour_are_not_the_city(serve, ask):
    pages = {
        "Alder": city_page(52, 0, see=listing("English Mill")),
        "Birch": city_page(40.02, -83, introduction="'''Birch''' is near Alder.", see=listing("Birch Mill")),
    }
    assert names(await ask(serve(wikivoyage(pages, nearby=["Birch"])))) == []
    pages["Alder (Ohio)"] = city_page(40, -83, see=listing("Ohio Mill"))
    assert names(await ask(serve(wikivoyage(pages)), now=NOW + timedelta(hours=1))) == ["Ohio Mill"]


async def test_a_city_known_in_one_language_is_found_by_position(serve, ask):
    page = city_page(
        28.85, 121.12, introduction="'''Linhai''' (临海; Línhǎi)", see=listing("Wall", alt="长城 Chángchéng")
    )
    city = City(name_zh="临海", latitude=28.85, longitude=121.12)
    (place,) = (await ask(serve(wikivoyage({"Linhai": page}, nearby=["Linhai/Old Town"])), city)).places
    assert (place.name_en, place.name_zh) == ("Wall", "长城")


async def test_recorded_rhodes_is_the_town_and_not_the_island(serve, ask, shared):
    calls = json.loads((shared / "recordings" / "wikivoyage" / "en-rhodes-api.json").read_bytes())["calls"]
    reply = calls[1]["response"]
    island = city_page(36.17, 27.92, see=listing("Butterfly Valley"), status="usableregion")
    reply["query"]["pages"].insert(0, {"title": "Rhodes", "revisions": [{"slots": {"main": {"content": island}}}]})
    places = {place.name_en: place for place in (await ask(serve(lambda _: reply), city_named("Rhodes"))).places}
    museum = places["Rhodes Archaeological Museum"]
    assert (museum.price, museum.currency, museum.hours_text) == (3, "EUR", "Open in season till 20:00")
    assert (museum.latitude, "Butterfly Valley" in places) == (36.44483, False)
    assert names(await ask(serve(lambda _: calls[4]["response"]))) == []


def test_recorded_huge_city_and_district(shared):
    boston, roppongi = (
        (shared / "recordings" / "wikivoyage" / f"en-{name}.wikitext").read_text(encoding="utf-8")
        for name in ("boston", "tokyo-roppongi")
    )
    assert Page("Boston", "", boston).districts()[:2] == ["Boston/Downtown", "Boston/North End"]
    assert "Trinity Church" in names(read(boston, city_named("Boston")))  # Linked from its prose.
    places = {place.name_en: place for place in read(roppongi, city_named("Tokyo")).places}
    assert (places["Nogi's house and shrine"].price, places["Nogi's house and shrine"].hours) == (0, "06:00-18:00")
    assert not any("{" in place.name_en + place.why_en for place in places.values())
