"""Chat, mouse and restarts in any order, against a plain stack of everything that the user can see."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support.talk import NOW, Talk
from travel_agent.commands.executor import execute
from travel_agent.commands.vocabulary import plan_edits
from travel_agent.commands.vocabulary.writes import Redo, Undo
from travel_agent.common.texts import RefusalError

SAID = [
    "Remove {stop}",
    "Move {stop} to day {day}",
    "Move {stop} to 3pm",
    "Lock {stop}",
    "{stop} is sold out",
    "Swap day {day} and day 1",
    "Day {day} is too packed",
    "Keep day {day} afternoon free",
    "Postpone the trip by a week",
    "Make it {day} days",
    "Add Baths of Caracalla to day {day}",
    "I love gardens",
    "I hate museums",
    "Only free places this time",
    "Remind me tomorrow at {day}pm to pack",
    "Cancel all reminders",
    "Move {stop} to day 9",
    "Is {stop} worth it?",
]
GUESSED = [
    "hmm, I reckon the whole thing had better happen a week later than we said",
    "honestly we are not morning people at all, so nothing before 11 on any of the days",
    "the boss gave me more leave so let's stay on one extra day",
]
CLICKED = [plan_edits.RemoveStop, plan_edits.SwapStop, plan_edits.LockStop, plan_edits.MarkSoldOut]
NUMBERS = st.integers(0, 30)


class Travelling(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.talk = Talk(Path(self.folder.name))
        self.talk("I love art")
        self.talk("Plan 1 day in Paris")
        self.elsewhere = self.talk.chat.state.trip_id, self.talk.assistant.trips.all()[0]
        self.talk.new_chat()
        self.talk("Plan 3 days in Rome from 16 June")
        self.trip_id = self.talk.chat.state.trip_id
        self.done, self.undone = [], []  # Each step's world before it, and whether it changed only the trip.

    def teardown(self):
        self.talk.close()
        self.folder.cleanup()

    def world(self):
        trip = self.talk.assistant.trips.get(self.trip_id)
        return {
            "trip": trip.replace(revision=0, days=tuple(day.replace(forecast=None) for day in trip.days)),
            "profile": {entry.model_dump_json() for entry in self.talk.memory.profile().entries},
            "party": self.talk.chat.state.party,
            "reminders": self.talk.assistant.reminders.pending(),
        }

    def note(self, before):
        if (after := self.world()) != before:
            self.done.append((before, all(before[part] == after[part] for part in before if part != "trip")))
            self.undone.clear()

    def stop(self, number):
        stops = self.world()["trip"].stops()
        return stops[number % len(stops)][1].place if stops else self.elsewhere[1].days[0].stops[0].place

    def click(self, command):
        execute(self.talk.chat.traveller, [command], now=NOW, lang="en", trip_id=self.trip_id)

    @rule(text=st.sampled_from(SAID + GUESSED), stop=NUMBERS, day=st.integers(2, 4), agrees=st.booleans())
    def say(self, text, stop, day, agrees):
        before = self.world()
        output = self.talk(text.format(stop=self.stop(stop).name_en, day=day))
        if any(step["observation"].startswith("Refused") for step in output["steps"]) and not output["changes"]:
            assert self.world() == before
        self.note(before)
        if output["proposal"]:
            before = self.world()
            assert text not in GUESSED or not output["changes"]
            self.talk.confirm(agrees)
            assert agrees or self.world() == before
            self.note(before)

    @rule(kind=st.sampled_from(CLICKED), stop=NUMBERS)
    def edit_by_mouse(self, kind, stop):
        before = self.world()
        try:
            self.click(kind(place=self.stop(stop).id))
        except RefusalError:
            assert self.world() == before
        self.note(before)

    @precondition(lambda self: self.done)
    @rule(by_mouse=st.booleans())
    def undo(self, by_mouse):
        self.turn_over(self.done, self.undone, Undo, by_mouse)

    @precondition(lambda self: self.undone)
    @rule(by_mouse=st.booleans())
    def redo(self, by_mouse):
        self.turn_over(self.undone, self.done, Redo, by_mouse)

    def turn_over(self, source, target, kind, by_mouse):
        expected, is_of_trip = source.pop()
        target.append((self.world(), is_of_trip))
        self.click(kind()) if by_mouse and is_of_trip else self.talk(kind.tool())
        assert self.world() == expected

    @rule()
    def restart(self):
        before, conversation = self.world(), self.talk.chat.conversation_id
        self.talk.close()
        self.talk = Talk(Path(self.folder.name))
        self.talk.new_chat(conversation)
        assert self.world() == before

    @invariant()
    def the_other_conversation_is_untouched(self):
        trip_id, trip = self.elsewhere
        assert self.talk.assistant.trips.get(trip_id) == trip
        assert "art" in self.talk.memory.preferences().attraction_types


TestTravelling = Travelling.TestCase
# Shrinking would take minutes, and twenty steps can be read as they are.
TestTravelling.settings = settings(
    phases=[Phase.generate], max_examples=25, stateful_step_count=20, deadline=None, derandomize=True
)
