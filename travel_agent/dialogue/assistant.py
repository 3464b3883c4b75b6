"""One profile's assistant: its memory, trips, reminders and open conversations."""

from collections.abc import Callable, Mapping
from datetime import datetime

from travel_agent.commands.handlers.forecast_watch import describe_due
from travel_agent.commands.journal import Journal
from travel_agent.common.disk_cache import remove_cache
from travel_agent.dialogue.chat import Chat
from travel_agent.memory.conversations import temporary_conversations
from travel_agent.memory.documents import temporary_documents
from travel_agent.memory.store import Memory
from travel_agent.task.services import Services, Traveller
from travel_agent.trips.book import TripBook
from travel_agent.trips.reminders import ReminderBook, local_now

_MOST_IDLE_CHATS = 32


class Assistant:
    """`services(temporary)` gives those in force now. `peers` scores places by what other profiles accepted."""

    def __init__(
        self, name: str, memory: Memory, services: Callable[[bool], Services], peers: Callable[[], Mapping[str, float]]
    ) -> None:
        self.name = name
        self.memory = memory
        self.trips = TripBook(memory.documents)
        self.reminders = ReminderBook(memory.documents)
        self._services = services
        self._peers = peers
        self._chats: dict[int, Chat] = {}
        self._temporary: list[Chat] = []

    @property
    def busy(self) -> bool:
        return not all(chat.is_idle for chat in (*self._chats.values(), *self._temporary))

    def services_of(self, chat: Chat) -> Services:
        return self._services(chat.temporary)

    def open_chat(self, conversation_id: int | None = None, *, temporary: bool = False) -> Chat:
        if temporary:
            documents, conversations = temporary_documents(), temporary_conversations()
            traveller = Traveller(
                self.memory,
                conversations,
                documents,
                self._peers,
                temporary=True,
            )
            chat = Chat(traveller, conversations.create(at=local_now()), lambda: self._services(True))
            self._temporary = [*(other for other in self._temporary if not other.is_idle), chat]
            return chat
        conversations = self.memory.conversations
        conversation_id = conversation_id or conversations.create(at=local_now())
        traveller = Traveller(self.memory, conversations, self.memory.documents, self._peers)
        held = self._chats.pop(conversation_id, None)
        chat = held or Chat(traveller, conversation_id, lambda: self._services(False))
        for idle in [key for key, other in self._chats.items() if other.is_idle][:-_MOST_IDLE_CHATS]:
            del self._chats[idle]
        self._chats[conversation_id] = chat
        return chat

    def open_named_chat(self, name: str, *, at: datetime) -> Chat:
        conversations = self.memory.conversations
        return self.open_chat(conversations.find(name) or conversations.create(at=at, name=name))

    def delete_chat(self, conversation_id: int) -> None:
        if chat := self._chats.pop(conversation_id, None):
            chat.close()
        with self.memory.documents.transaction():
            self.memory.conversations.delete(conversation_id)
            Journal(self.memory.documents).forget(lambda entry: entry.conversation == conversation_id)

    def close_chats(self) -> None:
        for chat in (*self._chats.values(), *self._temporary):
            chat.close()
        self._chats, self._temporary = {}, []

    def erase(self) -> None:
        self.close_chats()
        self.memory.erase()
        remove_cache(self._services(False).data_dir)

    async def fire_reminders(self, chat: Chat, now: datetime) -> list[str]:
        """The texts of the reminders now due, which are also stored in `chat`."""
        due = self.reminders.take_due(now)
        texts = [await describe_due(one, chat.state, self._services(False), self.trips, now) for one in due]
        if texts:
            chat.store([("reminder", {"text": text}) for text in texts], at=now)
        return texts
