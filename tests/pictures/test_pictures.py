import json

import pytest

from tests.support.loopback import Reply
from tests.support.pictures import PHOTO, TILE, tile_server, wikimedia
from tests.support.services import FAILURES
from tests.support.trips import spot
from travel_agent.common.web import ServiceError
from travel_agent.pictures.photos import Photos, Subject
from travel_agent.pictures.shelf import Label, Shelf
from travel_agent.pictures.tiles import Tile, Tiles
from travel_agent.settings.values import Origins, Settings

pytestmark = pytest.mark.anyio


def settings(server, **values):
    origins = Origins(**dict.fromkeys(("tiles", "tianditu", "wikipedia", "commons"), server.url))
    return Settings(offline=True, origins=origins, **values)


async def photos_of(photos, *places):
    found = {}
    await photos.fetch([Subject.of(one) for one in places], lambda subject, photo: found.update({subject.title: photo}))
    return found


async def test_a_tile_is_kept_revalidated_and_used_stale_when_the_server_fails(serve, tmp_path):
    server = serve(tile_server(ETag='"one"', **{"Cache-Control": "max-age=0"}))
    tiles = Tiles(settings(server), "", tmp_path)
    for respond in (server.respond, lambda _: Reply(status=500), lambda _: Reply(status=304), None):
        server.respond = respond
        assert await tiles.get(Tile(3, 1, 2)) == [TILE]
    assert [(one.path, one.headers.get("if-none-match")) for one in server.requests] == [
        ("/3/1/2.png", etag) for etag in (None, '"one"', '"one"')
    ]
    assert await tiles.get(Tile(3, 1, 3), lambda: False) == []


async def test_tianditu_serves_only_mainland_china_and_its_key_is_not_stored(serve, tmp_path):
    server = serve(tile_server())
    tiles = Tiles(settings(server), "map-key", tmp_path)
    assert [len(await tiles.get(Tile(3, 1, 2, in_china))) for in_china in (True, False)] == [2, 1]
    assert [(one.query.get("LAYER"), one.query.get("tk")) for one in server.requests] == [
        ("vec", "map-key"), ("cva", "map-key"), (None, None)
    ]  # fmt: skip
    assert not any(b"map-key" in path.read_bytes() for path in (tmp_path / "tiles").iterdir())


async def test_photos_come_in_one_batch_only_from_articles_at_the_place_and_are_kept(serve, tmp_path):
    server = serve(wikimedia({"here": (30.001, 120), "namesake": (40, 116)}))
    places = [spot(name) for name in ("here", "namesake", "unwritten")]
    for _ in range(2):
        found = await photos_of(Photos(settings(server, contact="a@example.org"), tmp_path), *places)
        assert {name: (one.picture, one.label.author) for name, one in found.items()} == {"here": (PHOTO, "A & B")}
    assert len(server.requests) == 3 and "(a@example.org)" in server.requests[0].headers["user-agent"]
    assert Subject.of(spot("Grandma's", source="imported")) is None


async def test_the_recorded_credit_reads(serve, shared):
    recorded = json.loads((shared / "recordings" / "commons" / "imageinfo-extmetadata.json").read_bytes())
    server = serve(wikimedia({"a": (30, 120)}, recorded["query"]["pages"][0]["imageinfo"]))
    label = (await photos_of(Photos(settings(server), None), spot("a")))["a"].label
    assert (label.author, label.licence[:8]) == ("DerHexer", "CC BY-SA")


@pytest.mark.parametrize("failure", FAILURES)
async def test_a_failure_is_named_and_not_kept(serve, tmp_path, failure):
    server = serve(lambda _: FAILURES[failure][0])
    with pytest.raises(ServiceError, match=FAILURES[failure][1]):
        await photos_of(Photos(settings(server), tmp_path), spot("a"))
    with pytest.raises(ServiceError):
        await Tiles(settings(server), "", tmp_path).get(Tile(1, 0, 0))
    assert list(tmp_path.iterdir()) == []


async def test_switched_off_nothing_is_asked(serve):
    off = settings(server := serve(tile_server()), photos=False, map_tiles=False)
    with pytest.raises(ServiceError, match="offline"):
        await Tiles(off, "", None).get(Tile(1, 0, 0))
    assert (await photos_of(Photos(off, None), spot("a")), server.requests) == ({}, [])


def test_the_shelf_stays_within_its_size(tmp_path):
    shelf = Shelf(tmp_path, "a", 10_000)
    for number in range(41):
        shelf.put(str(number), Label(fresh_until=0), b"x" * 1000)
    assert sum(path.stat().st_size for path in (tmp_path / "a").iterdir()) <= 10_000 and shelf.get("40")
