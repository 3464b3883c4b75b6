"""A place on offer, with the buttons that answer it."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from travel_agent.common.preferences import label as word_for
from travel_agent.common.texts import Lang
from travel_agent.replies.events import Card, Click, Reason

from ..icons import icon
from ..pictures import Pictures
from ..place_details import PlaceDetails, PlacePicture
from ..widgets import FlowLayout, button, icon_button, label, link_button
from .rows import Note

_DOT = " · "
_CHINESE_CURRENCIES = ("CNY", "HKD", "MOP", "TWD")
_STARS = range(1, 6)
_ROOMY_WIDTH = 470


class PlaceCard(QFrame):
    """Signals:
    answered: the message that the chat shows, and its `Click`.
    """

    answered = Signal(str, object)

    def __init__(self, card: Card, number: int, lang: Lang, pictures: Pictures | None = None) -> None:
        super().__init__()
        self.card, self._pictures = card, pictures
        self._last_click: Click | None = None
        self._since_click = QElapsedTimer()
        self.setProperty("role", "card")
        self.setAccessibleName(card.name)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 10, 12, 10)
        column.setSpacing(4)
        picture, top, words = PlacePicture(card, pictures, QSize(64, 64)), QHBoxLayout(), QVBoxLayout()
        picture.setFixedWidth(64)
        picture.setCursor(Qt.CursorShape.PointingHandCursor)
        picture.clicked.connect(self._show_details)
        words.addLayout(self._heading(number, lang))
        if card.why:
            words.addWidget(label(card.why))
        top.setSpacing(10)
        top.addWidget(picture, alignment=Qt.AlignmentFlag.AlignTop)
        top.addLayout(words, 1)
        column.addLayout(top)
        price = card.price_label or self.tr("Price unknown")
        hours = card.hours_label or self.tr("Hours unknown")
        column.addWidget(Note("ticket", price + _DOT + hours, text_role="muted"))
        if card.reasons:
            column.addWidget(Note("check", _DOT.join(card.reasons), text_role="accent"))
        if card.notes:
            column.addWidget(Note("info", _DOT.join(card.notes), text_role="caution"))
        column.addSpacing(2)
        self._footer = self._make_footer()
        column.addLayout(self._footer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = self.width() >= _ROOMY_WIDTH
        self._kinds.setVisible(roomy)
        self._footer.setDirection(QBoxLayout.Direction.LeftToRight if roomy else QBoxLayout.Direction.TopToBottom)

    def _heading(self, number: int, lang: Lang) -> QHBoxLayout:
        self._badge = label("", "badge", wrap=False)
        row = QHBoxLayout()
        card = self.card
        # The name on the signs, for a reader of the other language.
        local_name = card.name_zh if card.currency in _CHINESE_CURRENCIES else card.name_en
        name = f"{card.name} ({local_name})" if local_name and local_name not in card.name else card.name
        row.addWidget(label(f"{number}. {name}", "heading"), 1)
        self._kinds = label(_DOT.join(word_for(lang, kind) for kind in card.categories[:2]), "small", wrap=False)
        row.addWidget(self._kinds, alignment=Qt.AlignmentFlag.AlignTop)
        row.addWidget(self._badge, alignment=Qt.AlignmentFlag.AlignTop)
        states = {"closed": self.tr("Closed that day"), "sold_out": self.tr("Sold out")}
        self._badge.setText(self.tr("Idea") if card.source == "idea" else states.get(card.availability, ""))
        if not self._badge.text():
            self._badge.hide()
        return row

    def _make_footer(self) -> QHBoxLayout:
        sources = FlowLayout(spacing=3)
        sources.setContentsMargins(0, 4, 0, 0)
        sources.addWidget(label(self.card.source_label or self.card.source, "small", wrap=False))
        self.details_button = button(self.tr("Details"), self._show_details, role="link")
        sources.addWidget(self.details_button)
        for link in self.card.links:
            sources.addWidget(link_button(link.title, link.url))
        self.go_button = button(self.tr("Go"), self._accept, role="primary")
        self.reject_button = button(self.tr("Not for me"), self._reject, role="split_start")
        self.reasons_button = icon_button("chevron_down", self.tr("Not for me, because…"), role="split_end")
        self.reasons_button.clicked.connect(self._offer_reasons)
        self.reasons_button.setIconSize(QSize(13, 13))
        self.sold_out_button = button(self.tr("Sold out"), self._report_sold_out)
        self.rate_button = icon_button("star", self.tr("Rate this place"), self._ask_rating)
        split = QHBoxLayout()
        split.setSpacing(0)
        split.addWidget(self.reject_button)
        split.addWidget(self.reasons_button)
        actions = QHBoxLayout()
        actions.addWidget(self.go_button)
        actions.addLayout(split)
        actions.addWidget(self.sold_out_button)
        actions.addWidget(self.rate_button)
        for action in (self.go_button, self.reject_button, self.reasons_button, self.sold_out_button, self.rate_button):
            action.setAccessibleDescription(self.card.name)
            action.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            action.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout()
        row.setSpacing(6)
        row.addLayout(sources, 1)
        row.addLayout(actions)
        row.setAlignment(actions, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
        return row

    def _show_details(self) -> None:
        PlaceDetails(self.card, self._pictures, self.window()).open()

    def _accept(self) -> None:
        text = self.tr("I'll go to {place}").format(place=self.card.name)
        self._answer(text, Click(action="accepted", place_id=self.card.id), self.tr("Going"))

    def _reject(self, reason: Reason | None = None, wording: str = "") -> None:
        text = self.tr("Not for me: {place} ({reason})") if reason else self.tr("Not for me: {place}")
        click = Click(action="rejected", place_id=self.card.id, reason=reason)
        self._answer(text.format(place=self.card.name, reason=wording.lower()), click, self.tr("Turned down"))

    def _report_sold_out(self) -> None:
        text = self.tr("{place} is sold out").format(place=self.card.name)
        self._answer(text, Click(action="sold_out", place_id=self.card.id), self.tr("Sold out"))

    def _offer_reasons(self) -> None:
        reasons: dict[Reason, str] = {
            "expensive": self.tr("Too expensive"),
            "far": self.tr("Too far"),
            "tiring": self.tr("Too tiring"),
            "crowded": self.tr("Too crowded"),
            "visited": self.tr("Been there"),
            "kind": self.tr("Not this kind"),
        }
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for reason, wording in reasons.items():
            menu.addAction(wording, partial(self._reject, reason, wording))
        menu.popup(self.reject_button.mapToGlobal(self.reject_button.rect().bottomLeft()))

    def _ask_rating(self) -> None:
        dialog = RatingDialog(self.card.name, self)
        dialog.rated.connect(self._rate)
        dialog.open()

    def _rate(self, rating: int, comment: str) -> None:
        text = self.tr("My rating for {place}: {stars}").format(place=self.card.name, stars=f"{rating}/5")
        click = Click(action="rated", place_id=self.card.id, rating=rating, comment=comment)
        self._answer(f"{text}\n{comment}".strip(), click, "★" * rating)

    def _answer(self, text: str, click: Click, outcome: str) -> None:
        if click == self._last_click and self._since_click.elapsed() < 2 * QApplication.doubleClickInterval():
            return
        self._last_click = click
        self._since_click.start()
        self._badge.setText(outcome)
        self._badge.show()
        self.answered.emit(text, click)


class RatingDialog(QDialog):
    """Signals:
    rated: one to five stars, and the comment.
    """

    rated = Signal(int, str)

    def __init__(self, place: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._rating = 0
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(self.tr("Rate this place"))
        self.setMinimumWidth(380)
        name = self.tr("{count} of 5")
        self.stars = [icon_button("star", name.format(count=count), partial(self._choose, count)) for count in _STARS]
        stars = QHBoxLayout()
        stars.setSpacing(0)
        for star in self.stars:
            star.setIconSize(QSize(28, 28))
            stars.addWidget(star)
        stars.addStretch()
        self.comment = QLineEdit(maxLength=1000, placeholderText=self.tr("Comment (optional)"))
        self.comment.setAccessibleName(self.comment.placeholderText())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.save_button = buttons.button(QDialogButtonBox.StandardButton.Save)
        self.save_button.setEnabled(False)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 16)
        column.setSpacing(10)
        column.addWidget(label(place, "heading"))
        column.addLayout(stars)
        column.addWidget(self.comment)
        column.addWidget(buttons)
        self.accepted.connect(lambda: self.rated.emit(self._rating, self.comment.text().strip()))

    def _choose(self, rating: int) -> None:
        self._rating = rating
        self.save_button.setEnabled(True)
        for count, star in zip(_STARS, self.stars, strict=True):
            star.setIcon(icon("star_filled", "accent") if count <= rating else icon("star"))
