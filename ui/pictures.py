"""Photos and map tiles for whatever is being painted. Asking never waits: what arrives later is announced."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QObject, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QImageReader, QLinearGradient, QPainter, QPainterPath

from travel_agent.common.web import ServiceError, in_background
from travel_agent.pictures.photos import Photo, Subject
from travel_agent.pictures.shelf import Label
from travel_agent.pictures.tiles import Tile
from travel_agent.task.services import Services

from .engine import Engine
from .icons import icon
from .theme import is_dark

_MOST_TILES, _MOST_PHOTOS, _MOST_PIXELS = 100, 50, 1024 * 1024
_RETRY_SECONDS, _GATHER_MS = 30, 80
# An icon and a hue for a place with no photo.
_KINDS = {
    "history": ("kind_history", 28), "museum": ("kind_museum", 215), "nature": ("kind_nature", 160),
    "park": ("kind_park", 115), "garden": ("kind_park", 90), "religious": ("kind_religious", 8),
    "art": ("kind_art", 290), "landmark": ("kind_landmark", 190), "theme_park": ("kind_theme_park", 325),
    "zoo": ("kind_zoo", 178), "science": ("kind_science", 240), "shopping": ("kind_shopping", 340),
    "food": ("food", 40), "nightlife": ("kind_nightlife", 262), "hiking": ("kind_nature", 135),
    "beach": ("kind_beach", 198), "performance": ("ticket", 305),
}  # fmt: skip


class Pictures(QObject):
    """Signals:
    photo_arrived, tile_arrived: paint again.
    """

    photo_arrived = Signal()
    tile_arrived = Signal()

    def __init__(self, engine: Engine, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._engine = engine
        self._services: Callable[[], Services] | None = None
        self._tiles: OrderedDict[Tile, QImage] = OrderedDict()
        self._photos: OrderedDict[Subject, tuple[QImage, Label]] = OrderedDict()
        self._not_before: dict[Hashable, float] = {}
        self._gathered: list[Subject] = []
        self._gather_timer = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gather_timer.timeout.connect(self._ask_photos)
        self.tiles_in_view: frozenset[Tile] = frozenset()
        self.tiles_failed = self.uses_tianditu = False

    def use(self, services: Callable[[], Services]) -> None:
        """Again after a change of settings. `services` is called in the engine's thread."""
        self._services, self.tiles_failed = services, False
        for held in (self._tiles, self._photos, self._not_before):
            held.clear()
        self.photo_arrived.emit()
        self.tile_arrived.emit()

    def photo(self, subject: Subject | None) -> tuple[QImage, Label] | None:
        if subject and subject in self._photos:
            self._photos.move_to_end(subject)
            return self._photos[subject]
        if subject and self._may_ask(subject):
            self._gathered.append(subject)
            if not self._gather_timer.isActive():
                self._gather_timer.start()
        return None

    def expect(self, subjects: Sequence[Subject | None]) -> None:
        """Those soon to be scrolled to go in the same few requests."""
        for subject in subjects[:_MOST_PHOTOS]:
            self.photo(subject)

    def tile(self, tile: Tile, *, may_ask: bool = True) -> QImage | None:
        if tile in self._tiles:
            self._tiles.move_to_end(tile)
            return self._tiles[tile]
        if may_ask and self._may_ask(tile):
            self._engine.call(partial(self._load_tile, tile), partial(self._take_tile, tile, self._services))
        return None

    def _may_ask(self, key: Hashable) -> bool:
        if self._services is None or time.monotonic() < self._not_before.get(key, 0):
            return False
        self._not_before[key] = time.monotonic() + _RETRY_SECONDS
        return True

    async def _load_tile(self, tile: Tile) -> tuple[QImage | str | None, bool]:
        assert self._services
        tiles = self._services().tiles
        try:
            layers = await tiles.get(tile, lambda: tile in self.tiles_in_view)
        except ServiceError as error:
            return error.fault, tiles.has_tianditu
        return (await in_background(partial(_decode, layers)) if layers else None), tiles.has_tianditu

    def _take_tile(self, tile: Tile, asked_of: object, found: tuple[QImage | str | None, bool]) -> None:
        if asked_of is not self._services:
            return
        image, self.uses_tianditu = found
        if image is None:  # It had left the view.
            self._not_before.pop(tile, None)
        elif isinstance(image, QImage) and not image.isNull():
            self._not_before.pop(tile, None)
            self._tiles[tile], self.tiles_failed = image, False
            while len(self._tiles) > max(_MOST_TILES, len(self.tiles_in_view)):
                self._tiles.popitem(last=False)
        elif isinstance(image, str) and image == "offline":
            return
        else:
            self.tiles_failed = True
        self.tile_arrived.emit()

    def _ask_photos(self) -> None:
        subjects, self._gathered, services = self._gathered, [], self._services

        def take(subject: Subject, image: QImage, label: Label) -> None:
            if services is self._services and not image.isNull():
                self._not_before.pop(subject, None)
                self._photos[subject] = image, label
                if len(self._photos) > _MOST_PHOTOS:
                    self._photos.popitem(last=False)
                self.photo_arrived.emit()

        def found(subject: Subject, photo: Photo) -> None:
            self._engine.post(partial(take, subject, _decode([photo.picture]), photo.label))

        async def fetch() -> None:
            with suppress(ServiceError):  # The tile for its kind stands in.
                if services:
                    await services().photos.fetch(subjects, found)

        self._engine.call(fetch)


def paint_picture(painter: QPainter, area: QRect, kinds: Sequence[str], photo: QImage | None) -> None:
    """The photo, cropped to fill the area, or else a tile for the kind of place."""
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(area), 8, 8)
    if photo:
        crop = QRect(photo.rect().topLeft(), area.size().scaled(photo.size(), Qt.AspectRatioMode.KeepAspectRatio))
        crop.moveCenter(photo.rect().center())
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.drawImage(area, photo, crop)
    else:
        name, hue = _KINDS.get(kinds[0] if kinds else "", ("pin", 175))
        shade, light = QLinearGradient(area.topLeft(), area.bottomRight()), 95 if is_dark() else 135
        shade.setColorAt(0, QColor.fromHsl(hue, 95, light + 18))
        shade.setColorAt(1, QColor.fromHsl((hue + 18) % 360, 100, light - 22))
        painter.fillPath(outline, shade)
        inset = min(area.width(), area.height()) // 4
        icon(name, "on_fill").paint(painter, area.adjusted(inset, inset, -inset, -inset))
    painter.restore()


def _decode(layers: Sequence[bytes]) -> QImage:
    """Null where it is no picture, or a far larger one than was asked for."""
    images = []
    for layer in layers:
        buffer = QBuffer()
        buffer.setData(QByteArray(layer))
        reader = QImageReader(buffer)
        is_sane = 0 < reader.size().width() * reader.size().height() <= _MOST_PIXELS
        images.append(reader.read().convertToFormat(QImage.Format.Format_ARGB32_Premultiplied) if is_sane else QImage())
    for upper in images[1:] if not images[0].isNull() else ():
        with QPainter(images[0]) as painter:
            painter.drawImage(0, 0, upper)
    return images[0]
