"""One turn of the assistant, filled in as its events arrive."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from travel_agent.commands.vocabulary.steering import Confirm
from travel_agent.commands.vocabulary.writes import Redo, Undo
from travel_agent.common.texts import Lang, join_sentences, join_words
from travel_agent.memory.profile import Version
from travel_agent.replies.events import Answer, Card, Step
from travel_agent.settings.values import TemperatureUnit
from travel_agent.weather.forecast import Forecast

from ..icons import icon
from ..pacer import Job
from ..pictures import Pictures
from ..widgets import FlowLayout, MarkdownView, button, icon_button, label, link_button
from .card import PlaceCard
from .details import StepList, WhyView
from .plan_card import PlanCardView
from .proposal import ProposalView
from .repeats import drop_repeats
from .rows import ForecastStrip, Note, RememberedChip

# From top to bottom, in whatever order they arrive.
_PARTS = (
    "notices", "remembered", "reflection", "forecast", "plan", "reply", "proposal", "caution", "cards", "ideas",
    "links", "unread", "actions", "footer", "steps", "why", "suggestions",
)  # fmt: skip


class AnswerView(QWidget):
    """Signals:
    said: a message to send, and its `Click`, its `Call` or None.
    undo_asked: a `RememberedChip`.
    retry_asked: Try again was pressed.
    plan_asked, terms_asked: the id of a trip to open, or whose form to open.
    corrections_asked: the `Call`s of the bookings that were read.
    unfolded: the steps or the explanation, which the reader has opened or closed.
    """

    said = Signal(str, object)
    undo_asked = Signal(object)
    retry_asked = Signal()
    plan_asked = Signal(str)
    terms_asked = Signal(str)
    corrections_asked = Signal(object)
    unfolded = Signal(QWidget)

    def __init__(self, lang: Lang, unit: TemperatureUnit, pictures: Pictures | None = None) -> None:
        super().__init__()
        self._pictures = pictures
        self.plan_card: PlanCardView | None = None
        self.answer: Answer | None = None
        self.cards: list[PlaceCard] = []
        self.chips: list[RememberedChip] = []
        self.proposal: ProposalView | None = None
        self.text = ""
        self._lang = lang
        self._unit = unit
        self._steps: list[Step] = []
        self._parts: dict[str, list[QWidget]] = {name: [] for name in _PARTS}
        self._forecast: Forecast | None = None
        self._reply: MarkdownView | None = None
        self._step_list: StepList | None = None
        self._why: WhyView | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(8)
        self._author = label(self.tr("Working…"), "small")
        self.steps_button = button("", role="flat", icon="chevron_right")
        self.steps_button.setCheckable(True)
        self.steps_button.toggled.connect(self._fold_steps)
        footer = QWidget()
        self._footer = QHBoxLayout(footer)
        self._footer.setContentsMargins(1, 0, 0, 0)
        self._footer.setSpacing(2)
        self._footer.addWidget(self._author, 1)
        self._footer.addWidget(self.steps_button)
        self.steps_button.hide()
        self._add("footer", footer)

    def show_step(self, step: Step) -> None:
        self._set_steps([*self._steps, step])

    def show_forecast(self, forecast: Forecast | None) -> None:
        if forecast != self._forecast:
            self._forecast = forecast
            self._remove("forecast")
            if forecast:
                self._add("forecast", ForecastStrip(forecast, self._lang, self._unit))

    def show_text(self, text: str) -> None:
        text = drop_repeats(text, self._forecast, remembered="".join(chip.changes for chip in self.chips))
        if text != self.text:
            self.text = text
            if self._reply is None:
                self._reply = MarkdownView()
                self._reply.setAccessibleName(self.tr("Reply"))
                self._add("reply", self._reply)
            self._reply.set_markdown(text)
            self._reply.setVisible(bool(text))

    def show_cards(self, cards: tuple[Card, ...]) -> Job:
        if cards != tuple(shown.card for shown in self.cards):
            self._remove("cards")
            self.cards = []
            for number, card in enumerate(cards, 1):
                self.cards.append(PlaceCard(card, number, self._lang, self._pictures))
                self.cards[-1].answered.connect(self.said)
                self._add("cards", self.cards[-1])
                yield

    def show_remembered(self, version: Version) -> None:
        if version.changes and all(chip.version.version != version.version for chip in self.chips):
            chip = RememberedChip(version, self._lang)
            chip.undo_asked.connect(partial(self.undo_asked.emit, chip))
            self.chips.append(chip)
            self._add("remembered", chip)

    def show_answer(self, answer: Answer, *, latest: bool) -> Job:
        """Only the latest answer offers replies and a retry."""
        self.show_forecast(answer.forecast)
        if answer.remembered:
            self.show_remembered(answer.remembered)
        start, end = answer.plan_card.span if answer.plan_card else (0, 0)
        self.show_text(answer.reply[:start] + answer.reply[end:])
        if answer.plan_card:
            self.plan_card = PlanCardView(answer.plan_card)
            self.plan_card.opened.connect(partial(self.plan_asked.emit, answer.trip_id))
            self.plan_card.edited.connect(partial(self.terms_asked.emit, answer.trip_id))
            self._add("plan", self.plan_card)
        yield
        yield from self.show_cards(answer.cards or answer.idea_cards)
        if answer.proposal:
            self.proposal = ProposalView(answer.proposal, is_open=latest)
            self.proposal.answered.connect(lambda text, choice: self.said.emit(text, Confirm(choice=choice).as_call()))
            self.proposal.corrections_asked.connect(self.corrections_asked)
            self._add("proposal", self.proposal)
        for part, widget in self._remarks(answer):
            self._add(part, widget)
        self._finish_footer(answer)
        if latest:
            self._offer_replies(answer)
        self.answer = answer
        yield

    def withdraw_offers(self) -> None:
        self._remove("suggestions")
        if self.proposal:
            self.proposal.lapse()

    def _remarks(self, answer: Answer) -> Iterator[tuple[str, QWidget]]:
        if answer.notices:
            yield "notices", Note("warning", "\n".join(answer.notices), role="notice")
        if reflection := answer.reflection:
            text = join_sentences(answer.lang, (reflection.finding, reflection.question))
            yield "reflection", Note("refresh", text, role="highlight", title=self.tr("Trying another way"))
        cautions = [self.tr("General knowledge, not checked")] * answer.general_knowledge
        if answer.unchecked:
            cautions += [self.tr("† Confirm before you rely on it") if cautions else self.tr("† Not checked")]
        if cautions:
            yield "caution", Note("info", " · ".join(cautions), text_role="caution")
        if answer.ideas and answer.author == "model" and not answer.idea_cards:
            names = join_words(answer.lang, answer.ideas)
            yield "ideas", Note("idea", names, role="inset", title=self.tr("Ideas, not checked"))
        if answer.links:
            links = (link_button(link.title or link.url, link.url) for link in answer.links)
            yield "links", _flow(label(self.tr("Links"), "small", wrap=False), *links)
        if answer.unread:
            parts = " … ".join(answer.unread)
            yield "unread", Note("info", self.tr("Not used: {parts}").format(parts=parts), text_role="muted")
        if actions := list(self._actions(answer)):
            yield "actions", _flow(*actions)

    def _actions(self, answer: Answer) -> Iterator[QWidget]:
        if answer.trip_id and not (answer.plan_card or answer.changes):
            plan = partial(self.plan_asked.emit, answer.trip_id)
            yield button(self.tr("Open the plan"), plan, role="primary", icon="map")
        # What was only remembered has the Undo of its chip.
        if answer.entry and (not answer.remembered or any(change.kind != "memory" for change in answer.changes)):
            text, kind = (self.tr("Redo"), Redo) if answer.undid else (self.tr("Undo"), Undo)
            yield button(text, partial(self.said.emit, text, kind(entry=answer.entry).as_call()), icon=kind.tool())

    def _offer_replies(self, answer: Answer) -> None:
        offers = [button(text, partial(self.said.emit, text, None), role="chip") for text in answer.suggestions]
        if answer.failed:
            offers.insert(0, button(self.tr("Try again"), self.retry_asked.emit, role="chip", icon="refresh"))
        if offers:
            self._add("suggestions", _flow(*offers))

    def _finish_footer(self, answer: Answer) -> None:
        authors = {"planner": self.tr("Built-in planner"), "model": self.tr("Worded by the model")}
        self._author.setText("" if answer.stopped else authors[answer.author])
        self._set_steps(list(answer.steps))
        self.why_button = button(self.tr("Why?"), role="flat", icon="help")
        self.why_button.setCheckable(True)
        self.why_button.toggled.connect(partial(self._fold_why, answer))
        self._footer.addWidget(self.why_button)
        self.copy_button = icon_button("copy", self.tr("Copy the answer"), partial(_copy, answer))
        self._footer.addWidget(self.copy_button)

    def _set_steps(self, steps: list[Step]) -> None:
        if steps[: len(self._steps)] != self._steps:
            self._remove("steps")
            self._step_list = None
        self._steps = steps
        self.steps_button.setText(self.tr("Steps ({count})").format(count=len(steps)))
        self.steps_button.setVisible(bool(steps))
        self._sync_steps()

    def _fold_steps(self, opened: bool) -> None:
        self.steps_button.setIcon(icon("chevron_down" if opened else "chevron_right"))
        self._sync_steps()
        if self._step_list is not None:
            self.unfolded.emit(self._step_list)

    def _sync_steps(self) -> None:
        opened = self.steps_button.isChecked() and bool(self._steps)
        if opened and self._step_list is None:
            self._step_list = StepList()
            self._add("steps", self._step_list)
        if self._step_list is not None:
            self._step_list.show_steps(self._steps)
            self._step_list.setVisible(opened)

    def _fold_why(self, answer: Answer, opened: bool) -> None:
        if self._why is None:
            self._why = WhyView(answer)
            self._add("why", self._why)
        self._why.setVisible(opened)
        self.unfolded.emit(self._why)

    def _add(self, part: str, widget: QWidget) -> None:
        above = sum(len(self._parts[name]) for name in _PARTS[: _PARTS.index(part) + 1])
        self._parts[part].append(widget)
        self._column.insertWidget(above, widget)

    def _remove(self, part: str) -> None:
        for widget in self._parts[part]:
            self._column.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self._parts[part] = []


def _flow(*widgets: QWidget) -> QWidget:
    holder = QWidget()
    layout = FlowLayout(holder)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


def _copy(answer: Answer) -> None:
    places = (
        f"{number}. " + " · ".join(filter(None, (card.name, card.price_label, card.hours_label, *card.notes)))
        for number, card in enumerate(answer.cards or answer.idea_cards, 1)
    )
    QApplication.clipboard().setText("\n".join((answer.reply, *places)))
