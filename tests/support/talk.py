"""Talking to the real assistant in a test, turn by turn, offline except for loopback servers."""

import asyncio
from datetime import datetime

from travel_agent.commands.vocabulary.steering import Confirm
from travel_agent.dialogue.report import report_turn
from travel_agent.dialogue.workspace import Workspace
from travel_agent.replies.events import UserMessage
from travel_agent.settings.values import Keys, Settings

NOW = datetime.fromisoformat("2026-06-10T10:00:00+08:00")  # A Wednesday.


class Talk:
    """`talk("...")` takes one whole turn and returns its `chat --json` output. `events` holds all that was emitted."""

    def __init__(self, data_dir, settings=None, keys=None, *, lang="en", profile="default"):
        self._runner = asyncio.Runner()
        settings = (settings or Settings()).replace(offline=True)
        self.workspace = Workspace(data_dir, settings, keys or Keys(), lang=lang)
        self.assistant = self.workspace.assistant(profile)
        self.memory = self.assistant.memory
        self.now = NOW
        self.events = []
        self.new_chat()

    def new_chat(self, conversation_id=None, *, temporary=False):
        self.chat = self.assistant.open_chat(conversation_id, temporary=temporary)
        self.chat.listen(self.events.append)

    def __call__(self, text, *, now=None, click=None, command=None):
        self.now = datetime.fromisoformat(now) if now else self.now
        loop = self.run(
            self.chat.ask(UserMessage(text=text, now=self.now, click=click, command=command and command.as_call()))
        )
        self.answer = loop.answer
        return report_turn(loop.turn, loop.answer)

    def confirm(self, choice=True):
        return self(str(choice), command=Confirm(choice=choice))

    def and_confirm(self, text):
        """For free wording, which may be done at once or proposed, by the learned reader's odds."""
        output = self(text)
        return self.confirm() if output["proposal"] else output

    def run(self, coroutine):
        """Runs it on the assistant's event loop. A bug that a turn reported there fails the test."""
        bugs = []
        self._runner.get_loop().set_exception_handler(lambda _, context: bugs.append(context))
        result = self._runner.run(coroutine)
        if bugs:
            raise bugs[0].get("exception") or AssertionError(bugs[0]["message"])
        return result

    def close(self):
        if self._runner:
            self._runner.run(self.workspace.close())
            self._runner.close()
            self._runner = None
