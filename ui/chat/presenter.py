"""Turns one conversation's history and events into rows, and the user's clicks into messages."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from travel_agent.commands.vocabulary.base import Call
from travel_agent.commands.vocabulary.records import AddBooking
from travel_agent.common.texts import RefusalError
from travel_agent.memory.conversations import StoredEvent
from travel_agent.replies import events
from travel_agent.replies.events import Answer, Click, Event, UserMessage
from travel_agent.task.state import TaskState

from ..pacer import Job, Pacer
from .answer import AnswerView
from .rows import ForecastStrip, Note, RememberedChip, UserRow

if TYPE_CHECKING:
    from travel_agent.dialogue.chat import Chat

    from .view import ChatView

PAGE_EVENTS = 8
MOST_ROWS = 20  # Beyond it, those far above go back to the store.
Press = Click | Call | tuple[Call, ...] | None


@dataclass(frozen=True)
class _Past:
    """A stored event, parsed in the engine thread."""

    id: int
    at: datetime
    kind: str
    text: str
    route: str
    answer: Answer | None

    @classmethod
    def parse(cls, stored: StoredEvent) -> "_Past":
        answer = Answer.model_validate(stored.payload) if stored.kind == "answer" else None
        text, route = stored.payload.get("text", ""), stored.payload.get("route", "")
        return cls(stored.id, stored.at, stored.kind, text, route, answer)


class Presenter(QObject):
    """Lives while its conversation is on screen. Once closed it shows nothing more, however late an event comes."""

    def __init__(self, view: "ChatView", chat: "Chat") -> None:
        super().__init__(view)
        self._view = view
        self._engine = view.engine
        self._transcript = view.transcript
        self._chat = chat
        self._closed = False
        self._unsubscribe: Callable[[], object] | None = None
        self._turns: dict[str, AnswerView] = {}
        self._drafts: dict[str, str] = {}
        self._running: set[str] = set()
        self._stopped: set[str] = set()
        self._clicks: dict[str, Press] = {}
        self._offering: AnswerView | None = None
        self._oldest: int | None = None  # Set while an older page can be asked for.
        self._is_paging = False
        self._newest = 0  # The last stored event that is accounted for. Only the engine thread touches it.
        self._pacer = Pacer(self)
        self._pacer.drained.connect(self._ask_older)
        self._transcript.scrolled.connect(self._ask_older)
        self._engine.call(self._subscribe)

    @property
    def settled(self) -> bool:
        """Every event that has arrived is on screen."""
        return self._unsubscribe is not None and self._pacer.idle

    def close(self) -> None:
        self._closed = True
        self._pacer.clear()
        self._engine.call(lambda: self._unsubscribe and self._unsubscribe())
        self.deleteLater()

    def submit(self, text: str, click: Press, now: datetime) -> None:
        def send() -> None:
            try:
                self._catch_up()
                message = UserMessage(text=text, now=now)
                self._chat.submit(
                    message.replace(command=click) if isinstance(click, Call | tuple) else message.replace(click=click)
                )
            except Exception:
                if click is None:
                    self._post(self._view.composer.give_back, text)
                raise

        self._clicks = dict([*self._clicks.items(), (text, click)][-MOST_ROWS:])
        self._view.show_problem("")
        self._engine.call(send, refused=self._show_refusal)

    def stop(self) -> None:
        self._stopped |= self._running
        self._view.show_status(self.tr("Stopped") if self._running else self._view.stage.text(), busy=False)
        self._engine.call(self._chat.stop)

    def show_reminder(self, text: str) -> None:
        def show() -> Job:
            self._append(self._reminder_row(text))
            yield

        self._pacer.add(show())

    def show_plan_change(self, text: str) -> None:
        """One made beside the chat."""
        if self._transcript.rows:
            self._append(Note("map", text, role="inset", title=self.tr("Changed in the trip")))
            self._transcript.follow()

    def catch_up(self) -> None:
        """Show what the command line has added to this conversation."""
        self._engine.call(self._catch_up, refused=self._show_refusal)

    def show_unit(self) -> None:
        for strip in self._transcript.findChildren(ForecastStrip):
            strip.set_unit(self._view.unit)

    # In the engine thread.

    def _subscribe(self) -> None:
        """One step, so that no event falls between the history and the first one heard."""
        self._newest = self._chat.traveller.conversations.last_event(self._chat.conversation_id)
        self._reload_state()
        self._post(self._show_page, self._read_page(self._newest + 1), True)
        self._post(self._show_state, self._chat.stage, self._chat.busy)
        self._post(self._view.trip_shown.emit, self._chat.state.trip_id or "")
        self._unsubscribe = self._chat.listen(partial(self._post, self._take))

    def _read_page(self, before: int | None) -> list[_Past]:
        return [_Past.parse(stored) for stored in reversed(self._chat.history(limit=PAGE_EVENTS, before=before))]

    def _catch_up(self) -> None:
        if self._chat.busy:  # Rows must not land inside an answer under way. They wait for its end.
            return
        conversations = self._chat.traveller.conversations
        added, self._newest = conversations.added_elsewhere(self._chat.conversation_id, after=self._newest)
        if added:
            self._reload_state()
            self._post(self._show_added, [_Past.parse(stored) for stored in added], self._chat.stage)

    def _reload_state(self) -> None:
        """So that "the second one" means the cards on screen, whichever process offered them."""
        stored = self._chat.traveller.conversations.load_state(self._chat.conversation_id)
        if stored and not self._chat.busy:
            with suppress(ValueError):  # The chat said so when it opened.
                self._chat.state = TaskState.load(stored)

    def _post(self, method: Callable[..., object], *arguments: object) -> None:
        self._engine.post(lambda: self._closed or method(*arguments))

    # In the UI thread again.

    def _show_page(self, page: list[_Past], first: bool) -> None:
        if first:
            self._view.show_empty(not page)
        self._pacer.add(self._prepend(page, first))

    def _prepend(self, page: list[_Past], first: bool) -> Job:
        for past in page:
            yield from self._show_past(past, self._transcript.prepend, latest=first and past is page[0])
        self._oldest = page[-1].id if len(page) == PAGE_EVENTS else None
        self._is_paging = False

    def _show_added(self, added: list[_Past], stage: str) -> None:
        def show() -> Job:
            self._withdraw_offers()
            for past in added:
                yield from self._show_past(past, self._append, latest=past is added[-1])

        self._view.show_empty(False)
        self._show_state(stage, False)
        self._pacer.add(show())

    def _show_past(self, past: _Past, place: Callable[[QWidget], None], *, latest: bool) -> Job:
        if past.answer:
            turn = self._new_turn(past.answer.trace_id)
            place(turn)
            self._offering = turn if latest else self._offering
            yield from turn.show_answer(past.answer, latest=latest)
        elif past.kind == "user":
            place(UserRow(past.text, past.route, past.at))
        elif past.kind == "reminder":
            place(self._reminder_row(past.text))
        yield

    def _ask_older(self) -> None:
        if not self._closed and self._oldest is not None and self._transcript.wants_older:
            before, self._oldest, self._is_paging = self._oldest, None, True
            self._engine.call(lambda: self._post(self._show_page, self._read_page(before), False))

    def _let_go_of_older(self) -> None:
        """They come back a page at a time, as any history does."""
        if len(self._transcript.rows) > MOST_ROWS:
            self._engine.call(lambda: self._post(self._pacer.add, self._keep_from(self._read_page(None))))

    def _keep_from(self, page: list[_Past]) -> Job:
        """A job like any other, so that it comes round even where the next message never leaves a pause."""
        rows = self._transcript.rows
        shown = [(past.id, self._turns.get(past.answer.trace_id)) for past in reversed(page) if past.answer]
        oldest, kept = next((pair for pair in shown if pair[1] in rows), (0, None))
        above = rows[: rows.index(kept)] if kept else []
        is_under_way = any(isinstance(row, AnswerView) and row.answer is None for row in above)
        if above and self._transcript.is_following and not (is_under_way or self._is_paging):
            self._oldest = oldest
            self._transcript.drop_above(kept)
            self._turns = {key: turn for key, turn in self._turns.items() if turn in self._transcript.rows}
            self._offering = self._offering if self._offering in self._transcript.rows else None
        yield

    def _tell_beside(self, event: Event) -> None:
        if isinstance(event, events.Previewed | events.Received):
            self._view.previewed.emit(event.trip if isinstance(event, events.Previewed) else None)
        elif isinstance(event, events.TripStored):
            self._view.trip_shown.emit(event.trip_id)
        elif isinstance(event, events.Answered):
            self._view.cards_shown.emit(event.answer.cards)
            if event.answer.trip_id:
                self._view.trip_shown.emit(event.answer.trip_id)

    def _take(self, event: Event) -> None:
        """The status follows at once; the rows follow at the pacer's speed."""
        self._tell_beside(event)
        if isinstance(event, events.StageReached):
            self._running.add(event.trace_id)
            # A side question reports the stage that the conversation was in before the task began.
            if len(self._running - self._stopped) < 2 or event.stage in ("searching", "planning"):
                self._show_state(event.stage, bool(self._running - self._stopped))
        elif isinstance(event, events.Drafted):
            self._drafts[event.trace_id] = event.text
        elif isinstance(event, events.Answered):
            self._running.discard(event.trace_id)
            self._stopped.discard(event.trace_id)
            if not self._running:
                self._show_state("stopped" if event.answer.stopped else event.answer.stage, False)
        if isinstance(event, events.Received | events.Remembered | events.Answered):
            self._view.changed.emit()
        self._pacer.add(self._show_message(event) if isinstance(event, events.Received) else self._show_event(event))

    def _show_message(self, event: events.Received) -> Job:
        self._withdraw_offers()
        row = UserRow(event.text, event.route, self._view.clock())
        self._append(row)
        self._transcript.follow(row)
        yield

    def _show_event(self, event: events.TurnEvent) -> Job:
        turn = self._turns.get(event.trace_id)
        if turn is None:
            turn = self._new_turn(event.trace_id)
            self._append(turn)
        match event:
            case events.StepTaken(step=step):
                turn.show_step(step)
            case events.ForecastFound(forecast=forecast):
                turn.show_forecast(forecast)
            case events.CardsFound(cards=cards):
                yield from turn.show_cards(cards)
            case events.Remembered(version=version):
                turn.show_remembered(version)
            case events.Drafted():
                # Drafts that came faster than they could be shown collapse into the newest.
                draft = self._drafts.pop(event.trace_id, None)
                if draft is None or event.trace_id in self._stopped:
                    return
                turn.show_text(draft)
            case events.Answered(answer=answer):
                if not answer.stopped:
                    self._transcript.append(turn)  # Below the messages that it took in, as it is stored.
                self._withdraw_offers()
                self._offering = turn
                yield from turn.show_answer(answer, latest=True)
                if answer.lacks_model:
                    self._view.model_missed.emit()
                self._let_go_of_older()
        yield

    def _show_state(self, stage: str, busy: bool) -> None:
        stages = {
            "clarifying": self.tr("Waiting for a detail"),
            "searching": self.tr("Searching"),
            "awaiting_feedback": self.tr("Waiting for your choice"),
            "planning": self.tr("Planning") if busy else self.tr("Plan drafted"),
            "done": self.tr("Done"),
            "stopped": self.tr("Stopped"),
        }
        shown = busy or self._running or not self._view.transcript.isHidden()
        self._view.show_status(stages[stage] if shown else "", busy=busy)

    def _new_turn(self, trace_id: str) -> AnswerView:
        turn = self._turns[trace_id] = AnswerView(self._view.lang, self._view.unit, self._view.pictures)
        turn.said.connect(self._say)
        turn.undo_asked.connect(self._undo)
        turn.retry_asked.connect(partial(self._retry, turn))
        turn.plan_asked.connect(self._view.plan_asked)
        turn.terms_asked.connect(self._view.terms_asked)
        turn.corrections_asked.connect(self._correct)
        turn.unfolded.connect(self._transcript.reveal)
        return turn

    def _reminder_row(self, text: str) -> Note:
        return Note("bell", text, role="highlight", title=self.tr("Reminder"))

    def _append(self, row: QWidget) -> None:
        self._view.show_empty(False)
        self._transcript.append(row)

    def _withdraw_offers(self) -> None:
        if self._offering:
            self._offering.withdraw_offers()
            self._offering = None

    def _say(self, text: str, click: Press) -> None:
        self._withdraw_offers()  # At once, or a double click would send a suggestion twice.
        self._view.composer.setFocus()
        self.submit(text, click, self._view.clock())

    def _correct(self, calls: Sequence[Call]) -> None:
        from ..trip.booking_form import correct_bookings

        def send(bookings: list[AddBooking]) -> None:
            if not self._closed:
                self._say(self.tr("Save the corrected booking"), tuple(one.as_call() for one in bookings))

        bookings = [AddBooking.model_validate(call.arguments) for call in calls]
        correct_bookings(bookings, self._view.lang, self._view.clock(), self._view, send)

    def _retry(self, turn: AnswerView) -> None:
        above = self._transcript.rows[: self._transcript.rows.index(turn)]
        if asked := [row.text for row in above if isinstance(row, UserRow)]:
            self._say(asked[-1], self._clicks.get(asked[-1]))

    def _undo(self, chip: RememberedChip) -> None:
        def undone(changed: bool) -> None:
            if not self._closed:
                chip.show_undone(changed=changed)
                self._view.changed.emit()

        def refused(error: RefusalError) -> None:
            if not self._closed:
                chip.undo_button.setEnabled(True)
                self._show_refusal(error)

        self._view.composer.setFocus()
        self._engine.call(
            partial(self._chat.undo_version, chip.version.version, at=self._view.clock()), undone, refused
        )

    def _show_refusal(self, error: RefusalError) -> None:
        if not self._closed:
            self._view.show_problem(error.message.render(self._view.lang))
