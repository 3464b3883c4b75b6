"""A place's picture, and all that is known of it."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QVBoxLayout, QWidget

from travel_agent.pictures.photos import Subject
from travel_agent.replies.events import Card

from .pictures import Pictures, paint_picture
from .screen import resize_to_fit
from .widgets import FlowLayout, button, label, link_button, literal, open_link, scrolling, set_tooltip


class PlacePicture(QWidget):
    """Signals:
    clicked: by the mouse.
    """

    clicked = Signal()

    def __init__(self, card: Card, pictures: Pictures | None, size: QSize) -> None:
        super().__init__()
        self._kinds, self._subject, self._pictures = card.categories, Subject.of(card), pictures
        self.setMinimumSize(size)
        self.setMaximumHeight(size.height())
        if pictures:
            pictures.photo_arrived.connect(self._refresh)

    def paintEvent(self, event: QPaintEvent) -> None:
        photo = self._pictures.photo(self._subject) if self._pictures else None
        set_tooltip(self, f"{photo[1].author} · {photo[1].licence} · Wikimedia Commons" if photo else "")
        with QPainter(self) as painter:
            paint_picture(painter, self.rect(), self._kinds, photo[0] if photo else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def _refresh(self) -> None:
        self.update()


class PlaceDetails(QDialog):
    def __init__(self, card: Card, pictures: Pictures | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._subject, self._pictures, self._photo_page = Subject.of(card), pictures, ""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(card.name)
        self.credit = button("", lambda: open_link(self._photo_page), role="link")
        content, form, links = QWidget(), QFormLayout(), FlowLayout()
        access = {True: self.tr("Wheelchair accessible"), False: self.tr("Not wheelchair accessible")}
        other_names = dict.fromkeys(name for name in (card.name_local, card.name_zh, card.name_en) if name != card.name)
        for title, text in (
            (self.tr("Why it suits"), "\n".join(card.reasons)),
            (self.tr("Hours"), card.hours_label),
            (self.tr("Price"), card.price_label),
            (self.tr("Good to know"), "\n".join(card.notes)),
            (self.tr("Also called"), " · ".join(filter(None, other_names))),
            (self.tr("Address"), card.address or self.tr("Unknown")),
            (self.tr("Access"), self.tr("Unknown") if card.wheelchair is None else access[card.wheelchair]),
            (self.tr("Source"), card.source_label),
        ):
            if text:
                form.addRow(label(title, "muted", wrap=False), label(text))
        for link in card.links:
            links.addWidget(link_button(link.title, link.url))
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(PlacePicture(card, pictures, QSize(200, 170)))
        column.addWidget(self.credit, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addWidget(label(card.name, "heading"))
        column.addWidget(label(card.why))
        column.addLayout(form)
        column.addLayout(links)
        column.addStretch()
        area, buttons = scrolling(), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        area.setWidget(content)
        buttons.rejected.connect(self.reject)
        outer = QVBoxLayout(self)
        outer.addWidget(area)
        outer.addWidget(buttons)
        resize_to_fit(self, 440, 560)
        self._show_credit()
        if pictures:
            pictures.photo_arrived.connect(self._show_credit)

    def _show_credit(self) -> None:
        photo = self._pictures.photo(self._subject) if self._pictures else None
        self.credit.setVisible(photo is not None)
        if photo:
            about, self._photo_page = photo[1], photo[1].page
            author = self.fontMetrics().elidedText(
                about.author or "Wikimedia Commons", Qt.TextElideMode.ElideRight, 220
            )
            self.credit.setText(
                literal(self.tr("Photo: {author}, {licence}").format(author=author, licence=about.licence))
            )
