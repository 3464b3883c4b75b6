"""Wikimedia and a tile server, played on loopback."""

import struct
import zlib

from tests.support.loopback import Reply


def png(red, green, blue, side=256):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = zlib.compress((b"\0" + bytes((red, green, blue)) * side) * side)
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


TILE, PHOTO = png(0, 0, 255), png(255, 0, 0, 330)


def tile_server(**headers):
    return lambda _: Reply(TILE, content_type="image/png", headers=headers)


def wikimedia(positions, imageinfo=None):
    """`positions` maps an article's title to where it lies."""
    credit = {"Artist": {"value": "<a href='//x'>A &amp; B</a>"}, "LicenseShortName": {"value": "CC BY 4.0"}}

    def respond(request):
        if request.path.endswith(".png"):
            return Reply(PHOTO, content_type="image/png")
        pages = [{"title": title} for title in request.query["titles"].split("|")]
        for page in pages:
            if request.query["prop"] == "imageinfo":
                page["imageinfo"] = imageinfo or [{"extmetadata": credit}]
            elif position := positions.get(page["title"]):
                page["coordinates"] = [dict(zip(("lat", "lon"), position, strict=True))]
                page |= {"pageimage": "A_b.png", "thumbnail": {"source": f"http://{request.headers['host']}/a.png"}}
        return {"query": {"pages": pages}}

    return respond
