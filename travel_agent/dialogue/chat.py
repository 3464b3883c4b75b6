"""One live conversation. Its input is never locked: a message in mid-turn cancels, queues or runs alongside."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from travel_agent.advisor.extraction import extract_with_model
from travel_agent.commands.executor import Stored, execute
from travel_agent.commands.handlers.memory import as_edit
from travel_agent.commands.journal import Journal
from travel_agent.commands.vocabulary.base import Write
from travel_agent.commands.vocabulary.writes import DropWish, Redo, Remember, Undo
from travel_agent.common.folding import storable
from travel_agent.common.texts import Message, RefusalError
from travel_agent.dialogue.loop import Loop
from travel_agent.dialogue.routing import Routing, route_by_model, route_by_rules
from travel_agent.language.scanner import scan
from travel_agent.language.secrets import mask_secrets
from travel_agent.memory.conversations import StoredEvent
from travel_agent.memory.profile import PERSON, RELATION, Entry, Profile
from travel_agent.replies.events import MAX_MESSAGE_CHARS, Event, Received, Route, Stage, StageReached, UserMessage
from travel_agent.task.services import Services, Traveller
from travel_agent.task.state import TaskState
from travel_agent.task.turn import Turn

SHOWN_KINDS = ("user", "answer", "reminder")
_ROUTING_SECONDS = 2.0
_SALVAGE_KEEPS = timedelta(minutes=30)


def check_text(text: str) -> str:
    """A message's text as it can be stored and sent, which a lone surrogate cannot."""
    if len(text) > MAX_MESSAGE_CHARS:
        raise RefusalError("agent.message_too_long", most=MAX_MESSAGE_CHARS)
    if checked := storable(text).replace("\0", " ").strip():
        return checked
    raise RefusalError("agent.message_empty")


class Chat:
    """Use it from the event loop only. Listeners are called there."""

    def __init__(self, traveller: Traveller, conversation_id: int, services: Callable[[], Services]) -> None:
        self.traveller = traveller
        self.conversation_id = conversation_id
        self.temporary = traveller.temporary
        self._services = services
        self._listeners: list[Callable[[Event], object]] = []
        self._inbox: list[UserMessage] = []
        self._next_turn: list[UserMessage] = []
        self._undecided: tuple[UserMessage, Routing, asyncio.Task[None]] | None = None
        self._notices: list[Message] = []
        self._main: Loop | None = None
        self._running: dict[Loop, asyncio.Task[None]] = {}
        self._chores: set[asyncio.Task[None]] = set()
        self._extractions: set[asyncio.Task[None]] = set()
        self._interrupted: Turn | None = None
        try:
            self.state = TaskState.load(traveller.conversations.load_state(conversation_id))
        except ValueError:
            self.state, self._notices = TaskState(), [Message("agent.state_lost")]

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def is_idle(self) -> bool:
        """Not even a model is still reading a message."""
        return not (self._running or self._chores)

    @property
    def stage(self) -> Stage:
        return self.state.stage

    @property
    def wishes(self) -> Profile:
        return Profile(
            entries=tuple(entry for entry in self.state.party.wishes.entries if entry.key not in (PERSON, RELATION))
        )

    def listen(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener) if listener in self._listeners else None

    def history(self, *, limit: int | None = None, before: int | None = None) -> list[StoredEvent]:
        return self.traveller.conversations.events(self.conversation_id, kinds=SHOWN_KINDS, limit=limit, before=before)

    def submit(self, message: UserMessage) -> None:
        """Returns at once. What follows comes as events."""
        message = self._admit(message)
        clicks = (self.state.last_click, *(waiting.click for waiting in (*self._inbox, *self._next_turn)))
        if message.click and message.click in clicks:
            return
        self._decide()
        running = self._main or next(iter(self._running), None)
        routing = route_by_rules(running.turn, message) if running else Routing("direct")
        if self._main is None and not routing.only_stops:
            routing = Routing("direct")
        if self._main and self._main.turn.services.model and not routing.is_sure:
            self._undecided = message, routing, self._start_chore(self._route_slowly(self._main, message))
        else:
            self._dispatch(message, routing)

    async def ask(self, message: UserMessage, *, settle: bool = True) -> Loop:
        """One whole turn. With `settle`, also whatever a model reads from it afterwards."""
        await self.settle()
        self._dispatch(self._admit(message), Routing("direct"))
        loop = self._main
        assert loop is not None
        await (self.settle() if settle else self._running[loop])
        return loop

    async def settle(self) -> None:
        while tasks := [*self._running.values(), *self._chores]:
            await asyncio.wait(tasks)
            for task in tasks:
                if not task.cancelled():
                    task.result()

    def stop(self) -> None:
        """At once. Messages still waiting are read and remembered, and "continue" acts on them."""
        self._decide()
        self._inbox += self._next_turn
        self._next_turn = []
        while self._running:
            self._halt(next(iter(self._running)))

    def close(self) -> None:
        with suppress(RefusalError):  # A full disk must not keep the app from closing.
            self._decide()
        self.stop()
        for task in self._chores:
            task.cancel()

    def keep_wish(self, entry: Entry, *, at: datetime) -> None:
        held = self.state.party.wishes.entries
        about_them = [one for one in held if one.owner == entry.owner and one.key in (PERSON, RELATION)]
        edits = tuple(map(as_edit, (*about_them, entry)))
        self.execute(Remember(edits=edits, origin="edited"), DropWish(edit=as_edit(entry)), at=at)

    def drop_wish(self, entry: Entry) -> None:
        self.execute(DropWish(edit=as_edit(entry)), at=entry.at)

    def undo_version(self, version: int, *, at: datetime) -> bool:
        """A memory chip's Undo. False when nothing of that version is left."""
        entries = Journal(self.traveller.documents).in_reach(self.conversation_id, None)
        entry = next((entry for entry in entries if version in entry.versions), None)
        if entry is None:  # The journal has let it go, but the profile keeps all its versions.
            return self.traveller.memory.undo(version, at=at) is not None
        try:
            return bool(self.execute((Redo if entry.undone else Undo)(entry=entry.id), at=at).versions)
        except RefusalError as refusal:
            if refusal.message.text_id not in ("commands.already_undone", "commands.nothing_to_redo"):
                raise
            return False

    def execute(self, *commands: Write, at: datetime) -> Stored:
        """For a click beside the chat. It makes no turn, and is one step of this conversation's undo."""
        state, lang = self.state, self.state.lang or self._services().lang
        stored = execute(
            self.traveller,
            commands,
            now=at,
            lang=lang,
            trip_id=state.trip_id,
            conversation=self.conversation_id,
            party=state.party,
        )
        state.party, state.trip_id = stored.after.party, stored.after.trip_id
        self.store([], at=at)
        return stored

    def store(self, events: list[tuple[str, dict[str, Any]]], *, at: datetime) -> None:
        self.traveller.conversations.append(self.conversation_id, events, at=at, state=self.state.dump())

    def _admit(self, message: UserMessage) -> UserMessage:
        text, kinds = mask_secrets(check_text(message.text))
        self._notices += [Message("agent.masked", kind=Message(f"agent.secret_{kind}")) for kind in kinds]
        click = message.click and message.click.replace(comment=mask_secrets(message.click.comment)[0])
        return message.replace(text=text, click=click)

    def _dispatch(self, message: UserMessage, routing: Routing) -> None:
        self.traveller.conversations.append(
            self.conversation_id, [("user", {"text": message.text, "route": routing.route})], at=message.now
        )
        if self._extractions and any(token.has("undo", "forget", "private") for token in scan(message.text)):
            for task in self._extractions:  # The user takes back what has not been stored yet.
                task.cancel()
        if routing.only_stops:
            self.stop()
        elif routing.route == "cancel" and self._main:
            self._halt(self._main)
        self._emit(Received(message.text, routing.route))
        if routing.route == "parallel":
            self._start([message], self.state.model_copy(deep=True))
        elif not routing.only_stops:
            waits = self._main and routing.route == "queue" and (routing.waits or self._next_turn)
            (self._next_turn if waits else self._inbox).append(message)
            self._start_waiting()

    async def _route_slowly(self, loop: Loop, message: UserMessage) -> None:
        route: Route = "queue"
        with suppress(TimeoutError):
            route = await asyncio.wait_for(route_by_model(loop.turn, message, loop.task), _ROUTING_SECONDS)
        self._decide(route)

    def _decide(self, route: Route = "queue") -> None:
        """Ends the wait for a model's routing. Whatever happens first calls this, so messages keep their order."""
        if self._undecided:
            (message, routing, task), self._undecided = self._undecided, None
            if task is not asyncio.current_task():
                task.cancel()
            self._dispatch(message, replace(routing, route=route if self._main else "direct"))

    def _start_waiting(self) -> None:
        if self._main is None and not self._inbox:
            self._inbox += self._next_turn
            self._next_turn = []
        if self._main is None and self._inbox:
            self._start(self._inbox, self.state)

    def _salvage(self, now: datetime) -> dict[Hashable, Any]:
        """What the interrupted turn had fetched, while it is fresh."""
        turn = self._interrupted
        is_fresh = turn and self.state.interrupted and now - turn.now < _SALVAGE_KEEPS
        return turn.fetches.salvaged | turn.fetches.arrived if turn and is_fresh else {}

    def _start(self, inbox: list[UserMessage], state: TaskState) -> None:
        services, is_main, now = self._services(), state is self.state, inbox[0].now
        turn = Turn(services, self.traveller, self.conversation_id, state, self._emit, now, state.lang or services.lang)
        turn.heard.epoch = self.traveller.memory.epoch()
        loop = Loop(turn, inbox, keeps_state=is_main)
        if is_main:
            self._main, turn.fetches.salvaged = loop, self._salvage(now)
        self._emit(StageReached(turn.trace_id, "searching" if is_main else state.stage))
        # Read now, so that a message right behind this one is routed against what this one asked for.
        self._running[loop] = asyncio.create_task(self._run(loop))
        self._guard(loop, loop.take_messages)

    async def _run(self, loop: Loop) -> None:
        try:
            await loop.run()
        except Exception as error:
            self._fail(loop, error)
        self._finish(loop)
        turn = loop.turn
        if (
            turn.heard.unplaced
            and turn.services.model
            and not any(version.action == "model" for version in turn.reply.versions)
        ):
            self._extractions.add(task := self._start_chore(extract_with_model(turn)))
            task.add_done_callback(self._extractions.discard)

    def _guard(self, loop: Loop, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._fail(loop, error)

    def _fail(self, loop: Loop, error: Exception) -> None:
        """The turn still ends with an answer. A bug is also reported, through the event loop's handler."""
        turn = loop.turn
        turn.agenda.failed, turn.agenda.queries, turn.agenda.writes, turn.agenda.held = True, [], [], []
        turn.reply.closing.append(turn.say("turn_failed"))
        if isinstance(error, RefusalError):
            turn.notify(error.message)
        else:
            asyncio.get_running_loop().call_exception_handler(
                {"message": f"Turn {turn.trace_id} failed", "exception": error}
            )

    def _halt(self, loop: Loop) -> None:
        self._running[loop].cancel()
        self._guard(loop, loop.take_messages)
        if loop is self._main:
            self._interrupted = loop.turn
        self._finish(loop, stopped=True)

    def _finish(self, loop: Loop, *, stopped: bool = False) -> None:
        del self._running[loop]
        if loop is self._main:
            self._main = None
        loop.turn.notify(*self._notices)
        self._notices = []
        loop.finish(stopped=stopped)
        if self._main is None:
            self._start_waiting()
            self._decide()

    def _start_chore(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._chores.add(task := asyncio.create_task(work))
        task.add_done_callback(self._chores.discard)
        return task

    def _emit(self, event: Event) -> None:
        for listener in list(self._listeners):
            listener(event)
