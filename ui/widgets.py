"""Small parts for every screen. Text that passes through them stays text, whoever wrote it."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QRect, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QHelpEvent, QResizeEvent, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QLabel,
    QLayout,
    QLayoutItem,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTextBrowser,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from . import icons
from .theme import set_role

_ICON_COLORS = {"primary": "on_fill", "danger": "danger", "link": "accent"}
_GAP_AFTER_LIST = 14
W = TypeVar("W", bound=QWidget)


def label(text: str = "", role: str = "", *, wrap: bool = True, selectable: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    if wrap:
        made.setWordWrap(True)
        made.setMinimumWidth(1)  # Or one long word would widen the window.
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def named(widget: W, name: str) -> W:
    """As a screen reader calls it."""
    widget.setAccessibleName(name)
    return widget


def frame(role: str) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    return made


def scrolling() -> QScrollArea:
    area = QScrollArea()
    area.setProperty("role", "plain")
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def literal(text: str) -> str:
    """For a button, menu item or tab, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, on_click: Callable[[], object] | None = None, *, role: str = "", icon: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role or None)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        made.setIcon(icons.icon(icon, _ICON_COLORS.get(role, "muted")))
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(
    icon: str, name: str, on_click: Callable[[], object] | None = None, *, role: str = "flat"
) -> QToolButton:
    """`name` is its tooltip and what a screen reader says."""
    made = QToolButton()
    made.setProperty("role", role or None)
    made.setIcon(icons.icon(icon, _ICON_COLORS.get(role, "muted")))
    made.setAccessibleName(name)
    set_tooltip(made, name)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def link_button(title: str, url: str) -> QPushButton:
    made = button("", lambda: open_link(url), role="link")
    made.setText(literal(made.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 300)))
    made.setAccessibleName(title)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    set_tooltip(made, url)
    return made


def plain_tooltip(text: str) -> str:
    """Tooltips guess their format, so this is HTML that shows exactly `text`."""
    spacing = "pre" if len(text) < 50 else "pre-wrap"
    return f'<p style="white-space:{spacing}">{html.escape(text)}</p>' if text else ""


def set_tooltip(widget: QWidget, text: str) -> None:
    widget.setToolTip(plain_tooltip(text))


def open_link(url: str | QUrl) -> None:
    """Opens http(s) in the browser, and nothing else."""
    address = QUrl(url)
    if address.scheme() in ("http", "https") and address.host() and not QDesktopServices.openUrl(address):
        text = QCoreApplication.translate("widgets", "No browser could be opened. The address is {address}")
        show_error(QApplication.activeWindow(), text.format(address=address.toString()))


def clear_layout(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear_layout(inner)


def message_box(parent: QWidget | None, title: str, text: str, icon: str = "warning") -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    color = "warning" if icon == "warning" else "accent"
    box.setIconPixmap(icons.icon(icon, color).pixmap(QSize(32, 32), box.devicePixelRatioF()))
    return box


def confirm(parent: QWidget | None, title: str, text: str, action: str) -> bool:
    """Waits for the answer. `action` names the button that agrees; Enter and Escape both decline."""
    box = message_box(parent, title, text)
    agree = box.addButton(literal(action), QMessageBox.ButtonRole.AcceptRole)
    set_role(agree, "danger")
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def show_error(parent: QWidget | None, text: str, title: str = "") -> QMessageBox:
    """Returns at once."""
    box = message_box(parent, title or QCoreApplication.translate("widgets", "That did not work"), text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


class FlowLayout(QLayout):
    """Lays widgets out like words, each centred on its line."""

    def __init__(self, parent: QWidget | None = None, spacing: int = 6) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self._gap = spacing
        self._sizes: list[tuple[QLayoutItem, int, int]] | None = None
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        self._sizes = None
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def invalidate(self) -> None:
        self._sizes = None
        super().invalidate()

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        margins = self.contentsMargins()
        lines = self._lines(width - margins.left() - margins.right())
        heights = sum(max(height for _, _, height in line) + self._gap for line in lines)
        return max(0, heights - self._gap) + margins.top() + margins.bottom()

    def sizeHint(self) -> QSize:
        width = sum(width + self._gap for _, width, _ in self._measure())
        return QSize(width, self.minimumSize().height())

    def minimumSize(self) -> QSize:
        return QSize(0, max((height for _, _, height in self._measure()), default=0))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        area = self.contentsRect()
        top = area.y()
        for line in self._lines(area.width()):
            left, tallest = area.x(), max(height for _, _, height in line)
            for item, width, height in line:
                item.setGeometry(QRect(left, top + (tallest - height) // 2, min(width, area.width()), height))
                left += width + self._gap
            top += tallest + self._gap

    def _measure(self) -> list[tuple[QLayoutItem, int, int]]:
        if self._sizes is None:
            hints = ((item, item.sizeHint()) for item in self._items if not item.isEmpty())
            self._sizes = [(item, hint.width(), hint.height()) for item, hint in hints]
        return self._sizes

    def _lines(self, room: int) -> list[list[tuple[QLayoutItem, int, int]]]:
        lines: list[list[tuple[QLayoutItem, int, int]]] = []
        used = 0
        for sized in self._measure():
            if not lines or used + sized[1] > room:
                lines.append([])
                used = 0
            lines[-1].append(sized)
            used += sized[1] + self._gap
        return lines


class Fold(QWidget):
    """A section that folds away under its title. Add its content to `body`.

    Signals:
        toggled: whether it is now open.
    """

    toggled = Signal(bool)

    def __init__(self, title: str, *, expanded: bool = False, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.header = button(title, role="flat")
        self.header.setCheckable(True)
        self._content = QWidget()
        self.body = QVBoxLayout(self._content)
        self.body.setContentsMargins(0, 4, 0, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.header, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self._content)
        self.header.setChecked(expanded)
        self._show(expanded)
        self.header.toggled.connect(self._show)

    def _show(self, expanded: bool) -> None:
        self.header.setIcon(icons.icon("chevron_down" if expanded else "chevron_right"))
        self.toggled.emit(expanded)
        self._content.setVisible(expanded)


class MarkdownView(QTextBrowser):
    """Selectable text as tall as its content. It shows no HTML, loads no image and opens only web links."""

    def __init__(self, markdown: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "plain")
        self.setOpenLinks(False)
        self.anchorClicked.connect(open_link)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.horizontalScrollBar().rangeChanged.connect(self._fit)
        self._markdown = ""
        self.set_markdown(markdown)

    def set_markdown(self, markdown: str) -> None:
        self._markdown = markdown
        # Parsed apart from the view, because laying an image out already reads its file.
        document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDefaultFont(self.font())
        document.setDocumentMargin(1)
        document.setIndentWidth(22)
        features = QTextDocument.MarkdownFeature
        document.setMarkdown(markdown, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        found = QTextCursor(document)
        while not (found := document.find("\ufffc", found)).isNull():
            found.removeSelectedText()
        _space_paragraphs(document)
        _raise_marks(document)
        old = self.document()
        if old.parent() is self:
            old.deleteLater()
        self.setDocument(document)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "http" in getattr(self, "_markdown", ""):
            self.set_markdown(self._markdown)  # Links take their colour when they are parsed.

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # A link's own title would be shown as HTML.
            QToolTip.showText(event.globalPos(), plain_tooltip(self.anchorAt(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def _fit(self) -> None:
        self.document().setTextWidth(self.viewport().width())
        bar = self.horizontalScrollBar()
        self.setFixedHeight(
            int(self.document().size().height()) + 1 + (bar.sizeHint().height() if bar.maximum() else 0)
        )


def _raise_marks(document: QTextDocument) -> None:
    """The dagger after a sentence that is not checked."""
    raised, found = QTextCharFormat(), QTextCursor(document)
    raised.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
    while not (found := document.find("†", found)).isNull():
        found.mergeCharFormat(raised)


def _space_paragraphs(document: QTextDocument) -> None:
    """Qt spaces list items like paragraphs, so that the days of a plan run into each other."""
    block = document.begin().next()
    while block.isValid():
        if block.previous().textList() and not block.textList():
            spacing = block.blockFormat()
            spacing.setTopMargin(_GAP_AFTER_LIST)
            QTextCursor(block).setBlockFormat(spacing)
        block = block.next()
