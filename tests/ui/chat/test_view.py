"""The conversation view against scripted events. `tests/ui/shell` drives it with the real core."""

from datetime import UTC, date, datetime
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QPlainTextEdit
from travel_agent.ui.chat.answer import AnswerView
from travel_agent.ui.chat.card import RatingDialog
from travel_agent.ui.chat.details import WhyView
from travel_agent.ui.chat.repeats import drop_repeats
from travel_agent.ui.chat.rows import UserRow
from travel_agent.ui.chat.view import ChatView

from tests.ui.looking import find_button, shown_text
from travel_agent.memory.store import Memory
from travel_agent.places.place import City
from travel_agent.replies import events
from travel_agent.replies.events import Answer, Card, Click, Link, Reflection, Request, Step
from travel_agent.weather.forecast import Forecast

NOW = datetime(2026, 5, 8, 9, tzinfo=UTC)
CARD = Card(
    id="rome-1", name="Borghese <b>Gallery</b>", name_zh="博尔盖塞美术馆", name_en="Borghese <b>Gallery</b>",
    categories=("art",), price=15, currency="EUR", latitude=None, longitude=None, indoor=True, wheelchair=None,
    availability="open", reasons=("You like art",), source="guide", why="Bernini at close range.",
    price_label="about €15", hours_label="09:00–19:00", source_label="Bundled guide", notes=("Book ahead",),
    links=(Link(title="Official site", url="https://example.org/"),),
)  # fmt: skip
FORECAST = Forecast(city=City(name_en="Rome"), day=date(2026, 5, 9), source="open-meteo", condition="rain", high=20)


def answer(trace_id="t1", reply="Here you are.", **fields):
    return Answer(trace_id=trace_id, lang="en", reply=reply, stage="awaiting_feedback", request=Request(), **fields)


class ScriptedChat:
    temporary, busy, stage, state = False, False, "done", SimpleNamespace(trip_id=None)

    def __init__(self, memory):
        self.memory, self.sent, self.listeners = memory, [], []
        self.traveller = SimpleNamespace(conversations=memory.conversations)
        self.conversation_id = memory.conversations.create(at=NOW)

    def history(self, *, limit, before):
        return self.memory.conversations.events(self.conversation_id, limit=limit, before=before)

    def listen(self, listener):
        self.listeners.append(listener)
        return lambda: self.listeners.remove(listener)

    def submit(self, message):
        if message.text == "crash":
            raise ZeroDivisionError
        self.sent.append(message)

    def stop(self):
        pass


@pytest.fixture
def chat(tmp_path):
    memory = Memory(tmp_path / "preferences.json", lang="en")
    yield ScriptedChat(memory)
    memory.close()


@pytest.fixture
def view(qtbot, chat, engine):
    made = ChatView(engine, "en", lambda: NOW)
    qtbot.addWidget(made)
    made.resize(700, 600)
    with qtbot.waitActive(made):
        made.show()
    return made


@pytest.fixture
def play(qtbot, view, chat, engine):
    """Opens the chat if need be, sends the events and waits until they are on screen."""

    def emit(*script):
        if view.presenter is None:
            view.attach(chat)
        with qtbot.waitCallback() as done:
            engine.call(lambda: [listener(event) for event in script for listener in chat.listeners], done)
        qtbot.waitUntil(lambda: view.presenter.settled)
        qtbot.wait(20)

    return emit


def test_cards_and_forecast_show_before_the_text_and_the_answer_replaces_the_draft(view, play):
    play(events.StageReached("t1", "searching"), events.ForecastFound("t1", FORECAST), events.CardsFound("t1", (CARD,)))
    for expected in (
        "Rome", "20°C", "Open-Meteo", "1. Borghese <b>Gallery</b>", "Bernini", "about €15 · 09:00–19:00",
        "You like art", "Book ahead", "Bundled guide", "Official site", "Searching",
    ):  # fmt: skip
        assert expected in shown_text(view)
    play(events.Drafted("t1", "A draft."))
    assert "A draft." in shown_text(view)
    play(events.Answered("t1", answer(cards=(CARD,), forecast=FORECAST)))
    view.set_unit("F")
    text = shown_text(view)
    assert "A draft." not in text
    assert all(part in text for part in ("Here you are.", "Built-in planner", "68°F", "Waiting for your choice"))
    assert text.count("Bernini") == 1
    assert not view.composer.stop_button.isVisible()


def test_what_is_not_checked_is_labelled_and_details_unfold(qtbot, view, play):
    step = Step(thought="Look it up", tool="get_weather", arguments={"city": "罗马"}, observation="x" * 900 + "END")
    whole = answer(
        author="model", general_knowledge=True, ideas=("Ostia",), notices=("The weather service is down",),
        reflection=Reflection(finding="All were churches.", before="a", after="b", question="Parks?"),
        steps=(step,), explanation=(("City", "Rome"),), trip_id="trip-7",
    )  # fmt: skip
    play(events.Answered("t1", whole))
    text = shown_text(view)
    for expected in ("General knowledge, not checked", "Ideas, not checked\nOstia", "is down", "churches. Parks?"):
        assert expected in text
    assert "Worded by the model" in text
    assert "Look it up" not in text
    find_button(view, "Steps (1)").click()
    find_button(view, "Why?").click()
    qtbot.waitUntil(lambda: 'get_weather(city="罗马")' in shown_text(view) and "Trace id\nt1" in shown_text(view))
    assert "END" not in shown_text(view)
    find_button(view, "Open the whole text").click()
    assert any(box.toPlainText() == step.observation for box in view.findChildren(QPlainTextEdit))
    with qtbot.waitSignal(view.plan_asked) as asked:
        find_button(view, "Open the plan").click()
    assert asked.args == ["trip-7"]


def test_card_buttons_send_clicks_and_a_double_click_sends_one(qtbot, view, chat, play):
    play(events.Answered("t1", answer(cards=(CARD,))))
    for name in ("Not for me", "Not for me", "Go", "Sold out", "Not for me, because…"):
        find_button(view, name).click()
    menu = view.findChild(QMenu)
    menu.actions()[1].trigger()
    menu.close()
    find_button(view, "Rate this place").click()
    dialog = view.findChild(RatingDialog)
    assert not dialog.save_button.isEnabled()
    dialog.stars[3].click()
    dialog.comment.setText("Lovely")
    dialog.save_button.click()
    qtbot.waitUntil(lambda: len(chat.sent) == 5)
    assert [message.click for message in chat.sent] == [
        Click(action="rejected", place_id="rome-1"),
        Click(action="accepted", place_id="rome-1"),
        Click(action="sold_out", place_id="rome-1"),
        Click(action="rejected", place_id="rome-1", reason="far"),
        Click(action="rated", place_id="rome-1", rating=4, comment="Lovely"),
    ]


@pytest.mark.parametrize(("name", "sent"), [("Try again", "Rome today"), ("Cheaper & nearer", "Cheaper & nearer")])
def test_a_retry_or_suggestion_is_sent_and_then_withdrawn(qtbot, view, chat, play, name, sent):
    failed = answer(failed=True, suggestions=("Cheaper & nearer",))
    play(events.Received("Rome today", "direct"), events.Answered("t1", failed))
    find_button(view, name).click()
    qtbot.waitUntil(lambda: [message.text for message in chat.sent] == [sent])
    assert name not in shown_text(view)


def test_enter_sends_but_not_with_shift_or_during_composition(qtbot, view, chat, play):
    play()
    box = view.composer.input
    box.insertPlainText("明天")
    QApplication.sendEvent(box, QInputMethodEvent("hang zhou", []))
    qtbot.keyClick(box, Qt.Key.Key_Return)
    commit = QInputMethodEvent()
    commit.setCommitString("杭州")
    QApplication.sendEvent(box, commit)
    qtbot.keyClick(box, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClicks(box, "ok")
    qtbot.keyClick(box, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: [message.text for message in chat.sent] == ["明天杭州\nok"])
    assert view.composer.draft == ""


def test_a_message_that_crashes_returns_to_the_input(qtbot, view, play, engine):
    play()
    view.send("crash")
    qtbot.waitUntil(lambda: bool(engine.crashes))
    assert isinstance(engine.crashes.pop(), ZeroDivisionError)
    assert view.composer.draft == "crash"


def test_stop_shows_at_once_and_later_drafts_are_dropped(view, play):
    play(events.StageReached("t1", "searching"), events.Drafted("t1", "One."))
    view.composer.stop_button.click()
    assert view.stage.text() == "Stopped"
    play(events.Drafted("t1", "One. Two."))
    assert "Two." not in shown_text(view)


def test_streaming_follows_only_a_reader_who_is_at_the_end(view, play):
    def draft(lines):
        play(events.Drafted("t1", "\n\n".join(["A line."] * lines)))

    bar = view.transcript.verticalScrollBar()
    draft(60)
    assert bar.value() == bar.maximum() > 0
    bar.setValue(100)
    draft(90)
    assert bar.value() == 100
    view.latest_button.click()
    draft(120)
    assert bar.value() == bar.maximum()


def test_a_long_history_opens_at_its_end_and_older_pages_keep_the_place(qtbot, view, chat, play):
    stored = []
    for number in range(1000):
        stored.append(("user", {"text": f"Question {number}", "route": "direct"}))
        stored.append(("answer", answer(f"t{number}", cards=(CARD,)).model_dump(mode="json")))
    chat.memory.conversations.append(chat.conversation_id, stored, at=NOW)
    play()
    transcript, bar = view.transcript, view.transcript.verticalScrollBar()
    assert len(transcript.rows) == 8
    assert bar.value() == bar.maximum()
    top = transcript.rows[0]
    bar.setValue(0)
    place = top.y()
    qtbot.waitUntil(lambda: len(transcript.rows) == 16 and view.presenter.settled)
    qtbot.waitUntil(lambda: top.y() - bar.value() == place)
    asked = [row.text for row in transcript.rows if isinstance(row, UserRow)]
    assert asked == [f"Question {number}" for number in range(992, 1000)]


def test_the_keyboard_walks_back_from_the_input_through_named_buttons(qtbot, view, play):
    play(events.Answered("t1", answer(cards=(CARD,))))
    view.setFocus()
    reached = []
    for _ in range(7):
        qtbot.keyClick(view.focusWidget(), Qt.Key.Key_Backtab)
        reached.append(view.focusWidget().accessibleName() or view.focusWidget().text())
    assert reached == [
        "Copy the answer", "Why?", "Rate this place", "Sold out", "Not for me, because…", "Not for me", "Go",
    ]  # fmt: skip
    buttons = view.findChild(AnswerView).findChildren(QAbstractButton)
    assert all(each.text() or each.accessibleName() for each in buttons)


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("Remembered: Likes: Art.\n\nRome, Sat 9 May: rain, up to 20°C.\n\nTry these.", "Try these."),
        ("Remembered: Likes: Art. That day has passed.", "That day has passed."),
        ("已记住：喜欢的类型：艺术。仅限这次：免费。", "仅限这次：免费。"),
        ("Rome, Sun 10 May: rain, up to 20°C.", "Rome, Sun 10 May: rain, up to 20°C."),
    ],
)
def test_a_reply_drops_only_what_the_strip_and_the_chip_already_say(reply, left):
    assert drop_repeats(reply, FORECAST, remembered="Likes: Art") == left


def test_a_remembered_note_with_a_full_stop_is_not_cut_in_two():
    reply = "Remembered: Notes: near St. Paul's. That day has passed."
    assert drop_repeats(reply, None, remembered="Notes: near St. Paul's") == reply


def test_a_long_clause_leaves_room_for_how_it_was_read(qtbot, view, play):
    play(events.Answered("t1", answer(explanation=(("a long lazy afternoon " * 9, "stated, lasting"),))))
    find_button(view, "Why?").click()
    qtbot.wait(50)
    why = view.findChild(WhyView)
    assert all(why.width() / 4 < text.width() < why.width() * 0.7 for text in why.findChildren(QLabel))


def test_a_side_question_leaves_the_stage_of_the_task_on_show(view, play):
    play(events.StageReached("t1", "planning"), events.StageReached("t2", "awaiting_feedback"))
    assert view.stage.text() == "Planning"


def test_page_keys_scroll_the_chat_from_the_input(qtbot, view, play):
    play(events.Answered("t1", answer(reply="\n\n".join(["A line."] * 90))))
    bar = view.transcript.verticalScrollBar()
    qtbot.keyClick(view.composer.input, Qt.Key.Key_PageUp)
    assert 0 < bar.value() < bar.maximum() - 300
    qtbot.keyClick(view.composer.input, Qt.Key.Key_PageDown)
    assert bar.value() == bar.maximum()
