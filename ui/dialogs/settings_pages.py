"""The pages of the settings."""

from typing import Any

from PySide6.QtCore import QRegularExpression, Qt, QUrl, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QHBoxLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from travel_agent.common.money import known_currencies
from travel_agent.common.texts import Lang, RefusalError, say
from travel_agent.settings.cleaning import clean_address
from travel_agent.settings.providers import CUSTOM, PROVIDERS, default_limits, find_provider, model_address
from travel_agent.settings.values import Origins, Settings

from ..widgets import button, label, link_button, open_link
from .settings_fields import FormPage, KeyField, choice_box

_PLANNER = ""


class ModelPage(FormPage):
    """Which model answers, if any.

    Signals:
        address_changed: the model's key belongs to an address, so another one may now apply.
        edited: any field changed.
    """

    address_changed = Signal()
    edited = Signal()

    def __init__(self, settings: Settings, overridden: dict[str, str], lang: Lang) -> None:
        super().__init__(overridden)
        address = model_address(settings) if settings.model or settings.base_url else ""
        names = {provider.id: say(lang, f"settings.provider_{provider.id}") for provider in PROVIDERS}
        self.provider = choice_box(
            {_PLANNER: self.tr("None: the built-in planner"), **names},
            find_provider(address).id if settings.model else _PLANNER,
        )
        self.address = QLineEdit(address)
        self.models = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=14)
        self.models.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.model = QLineEdit()
        self.models.setLineEdit(self.model)
        self.models.setCompleter(QCompleter(self.models.model(), self, filterMode=Qt.MatchFlag.MatchContains))
        self.model.setText(settings.model)
        self.model.setPlaceholderText(self.tr("As the provider spells it"))
        self.key = KeyField("model", self.tr("API key"))
        self.timeout = _number_box(round(settings.timeout_seconds or 0), 3600, 10, self.tr(" s"))
        self.prompt_tokens = _number_box(settings.prompt_tokens or 0, 2_000_000, 1024, self.tr(" tokens"))
        self.test_button = button(self.tr("Test connection"))
        self.list_button = button(self.tr("List its models"))
        self.find_button = button(self.tr("Find one on this computer"))
        self.key_link = button(self.tr("Get a key from this provider"), self._open_key_page, role="link")
        self._saved_timeout = settings.timeout_seconds
        self._typed = {self.provider.currentData(): (address, settings.model)}

        self.form.addRow(
            label(self.tr("Sights, weather and plans work without a model. With one, you can ask anything."), "muted")
        )
        self.add_field(self.tr("Provider"), self.provider)
        self.add_field(self.tr("Address"), self.address, "base_url")
        self.add_field(self.tr("API key"), self.key)
        self._key_row = _row(self.key_link)
        self.form.addRow("", self._key_row)
        self.add_field(self.tr("Model"), self.models, "model")
        self.model.setAccessibleName(self.tr("Model"))
        self.form.addRow("", _row(self.list_button, self.test_button, self.find_button))
        self.add_field(self.tr("Timeout"), self.timeout)
        self.add_field(self.tr("Prompt budget"), self.prompt_tokens)
        for control in self.provider, self.find_button:
            control.setEnabled(not {"base_url", "model"} & overridden.keys())

        self.provider.currentIndexChanged.connect(self._take_preset)
        self.address.textChanged.connect(self._follow_address)
        for line in self.address, self.model, self.key.edit:
            line.textChanged.connect(self.edited)
        self._enable_fields()
        self._follow_address()

    def uses_model(self) -> bool:
        return bool(self.provider.currentData() != _PLANNER)

    def cleaned_address(self) -> str:
        try:
            return clean_address(self.address.text())
        except RefusalError:
            return self.address.text().strip()

    def values(self) -> dict[str, Any]:
        timeout = self.timeout.value()
        if not self.uses_model():
            return {"model": ""}
        server = {"provider": find_provider(self.cleaned_address()).id, "base_url": self.cleaned_address()}
        return {
            **({} if "base_url" in self._overridden else server),
            "model": self.model.text().strip(),
            "timeout_seconds": self._saved_timeout if timeout == round(self._saved_timeout or 0) else timeout or None,
            "prompt_tokens": self.prompt_tokens.value() or None,
        }

    def show_models(self, names: list[str], *, keeps_typed: bool) -> None:
        typed = self.model.text()
        self.models.clear()
        self.models.addItems(names)
        self.models.setCurrentIndex(self.models.findText(typed))
        self.model.setText(typed if keeps_typed or typed in names else "")

    def fault(self, *, needs_name: bool = True) -> tuple[QWidget, str] | None:
        """The first field that cannot be saved, and why."""
        if not self.uses_model():
            return None
        if needs_name and not self.model.text().strip():
            return self.model, self.tr("Enter the model's name, or choose the built-in planner.")
        if not self.address.text().strip():
            return self.address, self.tr("Enter the server's address.")
        if 0 < self.prompt_tokens.value() < 512:
            return self.prompt_tokens, self.tr("The prompt budget is at least 512 tokens.")
        return None

    def _take_preset(self) -> None:
        chosen = self.provider.currentData()
        preset = next((provider for provider in PROVIDERS if provider.id == chosen), CUSTOM)
        address, model = self._typed.get(chosen, (preset.address, preset.model))
        self.key.edit.clear()  # It was typed for another provider.
        self.address.setText(address)
        self.models.clear()
        self.model.setText(model)
        self._enable_fields()

    def _enable_fields(self) -> None:
        for control in self.key, self.timeout, self.prompt_tokens, self.test_button, self.list_button:
            control.setEnabled(self.uses_model())
        self.address.setEnabled(self.uses_model() and "base_url" not in self._overridden)
        self.models.setEnabled(self.uses_model() and "model" not in self._overridden)

    def _open_key_page(self) -> None:
        open_link(QUrl(find_provider(self.cleaned_address()).key_page))

    def _follow_address(self) -> None:
        limits = default_limits(self.cleaned_address())
        self.timeout.setSpecialValueText(self.tr("Automatic ({count} s)").format(count=int(limits.timeout_seconds)))
        self.prompt_tokens.setSpecialValueText(
            self.tr("Automatic ({count} tokens)").format(count=f"{limits.prompt_tokens:,}")
        )
        page = find_provider(self.cleaned_address()).key_page
        self.key_link.setToolTip(page)
        self.form.setRowVisible(self._key_row, bool(page))
        self.address_changed.emit()


class SourcesPage(FormPage):
    def __init__(self, settings: Settings, overridden: dict[str, str]) -> None:
        super().__init__(overridden)
        self.tavily = KeyField("tavily", self.tr("Tavily key"))
        self.amap = KeyField("amap", self.tr("Amap key"))
        self.form.addRow(label(self.tr("Both keys are optional. They find places beyond the bundled guide."), "muted"))
        self.add_field(self.tr("Tavily key"), self.tavily)
        self._add_link(self.tr("Get a key for web search"), "https://app.tavily.com")
        self.add_field(self.tr("Amap key"), self.amap)
        self._add_link(self.tr("Get a “Web service” key for mainland China"), "https://console.amap.com")
        for name, origin in settings.origins:
            if name in overridden:
                text = self.tr("{source} sets the address {address} for this run.")
                self.form.addRow(label(text.format(source=overridden[name], address=origin), "small"))

    def _add_link(self, title: str, url: str) -> None:
        self.form.addRow("", _row(link_button(title, url)))


class MapsPage(FormPage):
    def __init__(self, settings: Settings, overridden: dict[str, str]) -> None:
        super().__init__(overridden)
        self._origins = settings.origins
        self.tiles, self.photos = QCheckBox(self.tr("Load map tiles")), QCheckBox(self.tr("Load photos from Wikimedia"))
        self.tiles.setChecked(settings.map_tiles)
        self.photos.setChecked(settings.photos)
        self.address = QLineEdit(settings.origins.tiles, placeholderText=Origins().tiles)
        self.tianditu = KeyField("tianditu", self.tr("Tianditu key"))
        self.contact = QLineEdit(settings.contact, placeholderText=self.tr("Your email or web address (optional)"))
        self.contact.setValidator(QRegularExpressionValidator(QRegularExpression("[!-'*-~]{0,200}"), self))
        self.add_field(self.tr("Map"), self.tiles)
        self.add_field(self.tr("Tile address"), self.address, "tiles")
        self.add_field(self.tr("Tianditu key"), self.tianditu)
        self.add_hint(self.tr("For maps of mainland China, where OpenStreetMap may be blocked. Ask for a server key."))
        self.add_field(self.tr("Photos"), self.photos)
        self.add_field(self.tr("Contact"), self.contact)
        self.add_hint(self.tr("Sent to Wikimedia and the tile server. With one, Wikimedia allows more requests."))

    def values(self) -> dict[str, Any]:
        """Raises `RefusalError` for a bad address."""
        tiles = clean_address(self.address.text().strip() or Origins().tiles)
        switches = {"map_tiles": self.tiles.isChecked(), "photos": self.photos.isChecked()}
        return {**switches, "contact": self.contact.text(), "origins": self._origins.replace(tiles=tiles)}


class GeneralPage(FormPage):
    def __init__(self, settings: Settings, overridden: dict[str, str]) -> None:
        super().__init__(overridden)
        self.language = choice_box({"": self.tr("Follow the system"), "zh": "中文", "en": "English"}, settings.language)
        codes = sorted({*known_currencies(), settings.home_currency or "CNY"})
        automatic = self.tr("By language: CNY in Chinese, USD in English")
        self.currency = choice_box({"": automatic, **{code: code for code in codes}}, settings.home_currency)
        units = {"C": self.tr("Celsius (°C)"), "F": self.tr("Fahrenheit (°F)")}
        self.temperature = choice_box(units, settings.temperature_unit)
        self.units = choice_box({"metric": self.tr("Kilometres"), "imperial": self.tr("Miles")}, settings.units)
        self.offline = QCheckBox(self.tr("Let no request leave this computer"))
        self.offline.setChecked(settings.offline)
        self.add_field(self.tr("Language"), self.language, "language")
        self.add_field(self.tr("Home currency"), self.currency)
        self.add_hint(self.tr("For a budget that names no currency."))
        self.add_field(self.tr("Temperature"), self.temperature)
        self.add_field(self.tr("Distances"), self.units)
        self.add_field(self.tr("Offline"), self.offline, "offline")
        self.add_hint(self.tr("The guide, your lists and a model on this computer still work."))

    def values(self) -> dict[str, Any]:
        return {
            "language": self.language.currentData() or None,
            "home_currency": self.currency.currentData() or None,
            "temperature_unit": self.temperature.currentData(),
            "units": self.units.currentData(),
            "offline": self.offline.isChecked(),
        }


class PrivacyPage(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        sent = {
            self.tr("The model, if you set one"): self.tr(
                "Your messages and recent turns, your preferences, notes and companions, "
                "and the weather, places and plans found for you."
            ),
            self.tr("Open-Meteo and wttr.in"): self.tr("The name or coordinates of the city you ask about."),
            self.tr("Wikivoyage"): self.tr("The name or coordinates of a city, to fetch its pages."),
            self.tr("Wikidata"): self.tr("The ids of a city's sights, to rank them by fame."),
            self.tr("Photon"): self.tr("The name of a place that you typed, or a position to find food near."),
            self.tr("Frankfurter"): self.tr("A request for the day's exchange rates, the same for everyone."),
            self.tr("OpenStreetMap or Tianditu"): self.tr("Which part of the map is in view."),
            self.tr("Wikipedia and Wikimedia Commons"): self.tr(
                "The names of the public places on screen, for their photos."
            ),
            self.tr("Tavily, if you set a key"): self.tr(
                "A search made of the city, the weather and your preferences, or of a place and a date."
            ),
            self.tr("Amap, if you set a key"): self.tr(
                "The city and the kinds of place to look for, the name of a place that you typed, or a position."
            ),
            self.tr("Nobody else"): self.tr(
                "There is no account and no usage tracking. Each service sees your IP address and only its own key."
            ),
        }
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(4, 14, 4, 4)
        column.setSpacing(2)
        for service, what in sent.items():
            column.addWidget(label(service, "strong"))
            column.addWidget(label(what, "muted"))
            column.addSpacing(8)
        column.addStretch()
        self.setWidget(content)
        self.setWidgetResizable(True)


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    row.addStretch()
    return row


def _number_box(value: int, maximum: int, step: int, suffix: str) -> QSpinBox:
    """Zero stands for "automatic"."""
    box = QSpinBox()
    box.setRange(0, maximum)
    box.setSingleStep(step)
    box.setSuffix(suffix)
    box.setValue(value)
    return box
