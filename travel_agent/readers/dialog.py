"""The lasting preferences in a piece of dialogue."""

import re
from datetime import UTC, datetime
from typing import Any

from travel_agent.commands.vocabulary.steering import Focus
from travel_agent.commands.vocabulary.writes import Remember
from travel_agent.common.preferences import KEYS
from travel_agent.language.secrets import mask_secrets
from travel_agent.memory.profile import USER, Profile
from travel_agent.readers.context import Context
from travel_agent.readers.reader import read_message

_SPEAKER = re.compile(
    r"(?:^|(?<=\s))(?:(?P<user>用户|我|user|human|me)|助手|助理|智能体|客服|系统|assistant|agent|ai|bot|system)\s?[:：]",
    re.IGNORECASE,
)


def extract_preferences(text: str, *, home_currency: str | None = None) -> dict[str, Any]:
    """By key, with ids as values. Lines marked as the assistant's are not the user's word, and are skipped."""
    profile, people = Profile(), tuple[str, ...]()
    for message in _user_messages(text):
        context = Context(now=None, home_currency=home_currency, profile=profile, recent_people=people)
        proposals = read_message(mask_secrets(message)[0], context).proposals
        commands = [command for one in proposals if one.trust != "guess" for command in one.commands]
        edits = [edit for command in commands if isinstance(command, Remember) for edit in command.edits]
        profile, _ = profile.apply(edits, origin="stated", at=datetime.now(UTC))
        people = next((one.people for one in commands if isinstance(one, Focus) and one.people), people)
    found = profile.preferences().model_dump(mode="json")
    return {key: found[key] for key in KEYS if profile.find(key, USER)}


def _user_messages(text: str) -> list[str]:
    marks = list(_SPEAKER.finditer(text))
    ends = [*(mark.start() for mark in marks), len(text)]
    turns = [
        text[: ends[0]],
        *(text[mark.end() : end] for mark, end in zip(marks, ends[1:], strict=True) if mark["user"]),
    ]
    return [line for turn in turns for line in turn.splitlines() if line.strip()]
