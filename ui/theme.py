"""The one look, in a light and a dark scheme.

Style a widget by giving it a role (`set_role`), never with a style sheet of its own:

- labels: title, heading, strong, muted, small, accent, danger, success, caution, badge
- frames and labels: card, inset, notice, highlight, bubble, sidebar, divider
- buttons: primary, flat, chip (may be checkable), link, danger, example, split_start and split_end (two halves of one)
- lists, scroll areas and text views: plain (no frame, no background)
"""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from travel_agent.common.bundle import resource_path


@dataclass(frozen=True)
class Colors:
    """As `#rrggbb`. `accent` is for text and lines; `fill` is the accent behind `on_fill` text."""

    window: str
    sidebar: str
    surface: str
    inset: str
    border: str
    outline: str
    text: str
    muted: str
    disabled: str
    accent: str
    accent_soft: str
    fill: str
    fill_hover: str
    on_fill: str
    warning: str
    warning_soft: str
    danger: str
    success: str


LIGHT = Colors(
    window="#fafbfb", sidebar="#f1f4f4", surface="#ffffff", inset="#e9eeee", border="#dde3e4", outline="#c3cccf",
    text="#1c2629", muted="#59676c", disabled="#9ba6aa", accent="#0f6f66", accent_soft="#dcefec",
    fill="#14796f", fill_hover="#0f655d", on_fill="#ffffff", warning="#7d5200", warning_soft="#fcf2da",
    danger="#b3342b", success="#28733a",
)  # fmt: skip
DARK = Colors(
    window="#191e20", sidebar="#14181a", surface="#22292c", inset="#2b3437", border="#313b3f", outline="#475459",
    text="#e5ebec", muted="#9eadb2", disabled="#647176", accent="#66cdbf", accent_soft="#1d3b39",
    fill="#1a8075", fill_hover="#166f66", on_fill="#ffffff", warning="#edc475", warning_soft="#382f1b",
    danger="#f29088", success="#83cf93",
)  # fmt: skip
_DAY_COLORS = ("#14796f", "#c2531b", "#4763cf", "#a63e8f", "#5d7f1c", "#b3343f", "#1b7aa6", "#87622c")


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def colors() -> Colors:
    """The present scheme. Ask at each paint, since it can change at any time."""
    return DARK if is_dark() else LIGHT


def day_color(index: int) -> QColor:
    """Dark enough for white figures, in both schemes."""
    return QColor(_DAY_COLORS[index % len(_DAY_COLORS)])


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def apply_theme(app: QApplication, dark: bool | None = None) -> None:
    """With `dark` unset, follow the system from now on."""
    (app.findChild(_Painter) or _Painter(app)).choose(dark)


class _Painter(QObject):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._app = app
        self._chosen: bool | None = None
        self._shown: Colors | None = None
        # Some desktops name no scheme and only hand over a palette.
        self._began_dark = is_dark()
        app.setStyle("Fusion")
        if app.font().pointSizeF() < 10:
            font = app.font()
            font.setPointSize(10)
            app.setFont(font)
        app.styleHints().colorSchemeChanged.connect(self._follow)

    def choose(self, dark: bool | None) -> None:
        self._chosen = dark
        self._follow(self._app.styleHints().colorScheme())

    def _follow(self, system: Qt.ColorScheme) -> None:
        dark = self._chosen
        if dark is None:
            dark = self._began_dark if system == Qt.ColorScheme.Unknown else system == Qt.ColorScheme.Dark
        scheme = DARK if dark else LIGHT
        if scheme is not self._shown:
            self._shown = scheme
            self._app.setPalette(_palette(scheme))
            self._app.setStyleSheet(_style_sheet(scheme, self._app.font().pointSizeF()))


def _palette(scheme: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.surface), QColor(scheme.window))
    for color, roles in (
        (scheme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (scheme.surface, (role.Base, role.Button, role.ToolTipBase)),
        (scheme.sidebar, (role.AlternateBase,)),
        (scheme.muted, (role.PlaceholderText,)),
        (scheme.fill, (role.Highlight, role.Accent)),
        (scheme.on_fill, (role.HighlightedText,)),
        (scheme.accent, (role.Link, role.LinkVisited)),
        (scheme.border, (role.Mid, role.Midlight)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(scheme.disabled))
    return palette


def _style_sheet(scheme: Colors, points: float) -> str:
    sizes = {name: f"{points * scale:.1f}pt" for name, scale in (("title", 1.6), ("heading", 1.13), ("small", 0.9))}
    sheet = Template(resource_path("icons", "controls.qss").read_text(encoding="utf-8"))
    return sheet.substitute(asdict(scheme), icons=resource_path("icons").as_posix(), **sizes)
