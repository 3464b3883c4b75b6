"""Looking at a talk while a turn is under way, and at what it left behind."""

import asyncio
import json
import time

from travel_agent.replies.events import Answered, Drafted, UserMessage


def send(talk, *texts):
    """Types messages without waiting for an answer."""

    async def submit():
        for text in texts:
            talk.chat.submit(UserMessage(text=text, now=talk.now))

    talk.run(submit())


def wait_until(talk, condition):
    async def poll():
        deadline = time.monotonic() + 10
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            await asyncio.sleep(0.002)

    talk.run(poll())


def events_of(talk, kind):
    return [event for event in talk.events if isinstance(event, kind)]


def answers(talk):
    return [event.answer for event in events_of(talk, Answered)]


def drafts(talk):
    return [event.text for event in events_of(talk, Drafted)]


def as_text(value):
    return json.dumps(value, ensure_ascii=False)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_on_disk(folder, words):
    return any(words.encode() in content for content in files_in(folder).values())
