"""The real window on the real core, with the built-in planner."""

import json
import subprocess
import sys
from datetime import timedelta

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu
from travel_agent.ui.shell.desktop_entry import launcher
from travel_agent.ui.shell.window import REMINDERS

from tests.support.model_server import FakeModel
from tests.ui.looking import find_button, shown_text
from travel_agent.dialogue.workspace import Workspace
from travel_agent.llm import client
from travel_agent.replies.events import MAX_MESSAGE_CHARS

FIRST_RUN = "明天杭州去哪儿玩？我喜欢博物馆，我的预算一般是200"
LONDON = "What should I see in London tomorrow?"


def in_panel(user):
    return shown_text(user.window.panel_holder).splitlines()


def ids(turn):
    return {shown.card.id for shown in turn.cards}


def agree(name):
    QTimer.singleShot(0, lambda: find_button(QApplication.activeModalWidget(), name).click())


def test_the_first_run_sentence_and_a_restart(start, serve, monkeypatch):
    daily = {"time": ["2026-05-09"], "weather_code": [0], "temperature_2m_min": [14], "temperature_2m_max": [23]}
    monkeypatch.setenv("TRAVEL_AGENT_WEATHER_URL", serve(lambda _: {"daily": daily, "utc_offset_seconds": 28800}).url)
    user = start("zh")
    assert user.app.opened is None  # So this message waits for the core.
    turn = user.ask(FIRST_RUN)
    assert len(turn.cards) == 3
    for expected in ("23°C", "Open-Meteo", "已记住", "内置规划器", *(shown.card.name for shown in turn.cards)):
        user.sees(expected)
    assert all(shown.card.reasons for shown in turn.cards)
    user.wait(lambda: "博物馆" in in_panel(user))
    assert [shown_text(turn).count(once) for once in ("23°C", "已记住")] == [1, 1]
    offered = ids(turn)
    user.window.resize(790, 610)
    user.quit()

    user = start("zh")
    assert user.window.height() == 610
    preferences = user.stored(lambda memory: memory.preferences())
    assert (list(preferences.attraction_types), preferences.budget.max) == (["museum"], 200)
    user.sees("下一站去哪儿？")
    user.resume(0)
    user.wait(user.answers)
    assert ids(user.answers()[0]) == offered
    second = user.answers()[0].cards[1].card.id
    assert user.ask("第二个几点开门？").answer.referent == second


def test_card_buttons_reject_reflect_replace_and_accept(start):
    user = start()
    first = user.ask(LONDON)
    turn = user.answer_to(first.cards[0].reject_button.click)
    assert turn.answer.feedback == "rejected"
    assert first.cards[0].card.id not in ids(turn)
    turn.cards[0].reasons_button.click()
    menu = turn.findChild(QMenu)
    turn = user.answer_to(menu.actions()[3].trigger)
    menu.close()
    turn = user.answer_to(turn.cards[0].reject_button.click)
    user.sees(turn.answer.reflection.finding)
    gone = turn.cards[0]
    turn = user.answer_to(gone.sold_out_button.click)
    assert turn.answer.feedback == "sold_out"
    assert turn.cards
    assert gone.card.id not in ids(turn)
    assert user.answer_to(turn.cards[0].go_button.click).answer.feedback == "accepted"


def test_an_old_chip_undoes_its_own_change_only(start):
    user = start()
    first = user.ask("I love museums")
    user.ask("I also love parks")
    user.wait(lambda: {"Museums", "Parks"} <= set(in_panel(user)))
    first.chips[0].undo_button.click()
    user.sees("Undone: Likes: Museums")
    user.wait(lambda: "Museums" not in in_panel(user))
    assert list(user.stored(lambda memory: memory.preferences().attraction_types)) == ["park"]


def test_chats_are_listed_renamed_searched_and_deleted_and_a_temporary_one_is_not(qtbot, start):
    user = start()
    user.ask(LONDON)
    user.choose("New temporary chat")
    user.ask("I love zoos. What about Rome tomorrow?")
    user.sees("Temporary: nothing here is stored")
    user.choose("New chat")
    user.ask("Paris tomorrow")
    user.wait(lambda: user.titles() == ["Paris tomorrow", LONDON])
    assert not user.stored(lambda memory: memory.preferences().attraction_types)
    user.sidebar.ask_rename()
    dialog = user.sidebar.findChild(QInputDialog)
    dialog.setTextValue("<b>Spring</b>")
    dialog.accept()
    user.wait(lambda: user.titles() == ["<b>Spring</b>", LONDON])
    qtbot.keyClicks(user.sidebar.search, "paris")
    user.wait(lambda: user.titles() == ["<b>Spring</b>"])
    agree("Delete")
    user.sidebar.ask_delete()
    user.sidebar.search.clear()
    user.wait(lambda: user.titles() == [LONDON])
    user.sees("Where to next?")


def test_a_message_that_is_too_long_is_refused_and_kept(start):
    user = start()
    user.type("x" * (MAX_MESSAGE_CHARS + 1))
    user.wait(user.chat.problem.isVisible)
    assert "8,000" in user.chat.problem.text() or "8000" in user.chat.problem.text()
    assert len(user.chat.composer.draft) == MAX_MESSAGE_CHARS + 1


def test_a_reminder_fires_once_on_the_desktop_and_in_the_chat(qtbot, start, notifications):
    user = start()
    user.ask("Remind me tomorrow at 9am to book tickets")
    user.now += timedelta(days=1)
    user.wait(lambda: notifications)
    user.sees(f"Reminder\n{notifications[0]}")
    qtbot.wait(200)
    assert len(notifications) == 1
    assert "book tickets" in notifications[0].lower()


def test_a_reminder_shows_above_the_other_tab_too(start, notifications):
    user = start()
    user.ask("Remind me tomorrow at 9am to book tickets")
    user.app.window.tabs.setCurrentIndex(REMINDERS)
    user.now += timedelta(days=1)
    user.wait(user.app.window.banner.isVisible)
    assert user.app.window.banner.text.text() == f"Reminder: {notifications[0]}"


def test_a_change_from_the_command_line_shows(start, data_dir):
    user = start()
    user.wait(lambda: user.app.pages.panel)
    command = "from travel_agent.ui.cli.main import main; raise SystemExit(main())"
    subprocess.run([sys.executable, "-c", command, "--offline", "prefs", "set", "attraction_types", "art"], check=True)
    user.wait(lambda: "Art" in in_panel(user))


def test_messages_from_the_command_line_join_the_open_chat_once(qtbot, start, data_dir):
    def say(text):
        line = json.dumps({"text": text, "conversation": "shared", "now": user.now.isoformat()})
        command = [launcher(), "--offline", "--lang", "en", "chat", "--json"]
        return json.loads(subprocess.run(command, input=line.encode(), capture_output=True, check=True).stdout)

    user = start()
    say(LONDON)
    user.resume(0)
    user.wait(user.answers)
    user.ask("What else?")
    offered = [card["id"] for card in say("Rome tomorrow")["recommendations"]]
    user.wait(lambda: len(user.answers()) == 3)
    assert [shown.card.id for shown in user.answers()[-1].cards] == offered
    assert user.ask("How much is the second one?").answer.referent == offered[1]
    qtbot.wait(200)  # Several polls.
    asked = [row.text for row in user.chat.transcript.rows[::2]]
    assert asked == [LONDON, "What else?", "Rome tomorrow", "How much is the second one?"]


def test_a_secret_in_a_new_title_is_masked(start):
    user = start()
    user.ask(LONDON)
    user.sidebar.renamed.emit(user.app.opened.chat.conversation_id, "Hotel, card 4111 1111 1111 1111")
    user.wait(lambda: user.titles() == ["Hotel, card •••"])
    user.sees("I masked a card number")


def test_typing_warms_up_and_sends_nothing(start, serve, monkeypatch):
    model = FakeModel(serve, [])
    for name, value in model.environment().items():
        monkeypatch.setenv(name, value)
    connections, connect = [], client._open

    def recorded(*access):
        connections.append(connect(*access))
        return connections[-1]

    monkeypatch.setattr(client, "_open", recorded)
    user = start()
    assert not user.stored(lambda _: connections)
    user.chat.composer.input.insertPlainText("W")
    user.wait(lambda: connections)
    assert not model.server.requests


def test_erasing_empties_the_window(start, data_dir):
    for name in ("errors.log", "errors.log.1"):
        (data_dir / name).write_text("a traceback")
    user = start()
    user.ask(f"{LONDON} I love museums")
    user.wait(lambda: user.titles() and "Museums" in in_panel(user))
    agree("Erase everything")
    user.choose("Erase everything…")
    user.sees("Where to next?")
    user.wait(lambda: not user.titles() and "Museums" not in in_panel(user))
    assert len(user.ask("Rome tomorrow").cards) == 3
    assert not list(data_dir.glob("errors.log*"))


def test_a_profile_that_cannot_be_opened_says_why_and_keeps_what_is_typed(qtbot, start, data_dir):
    (data_dir / "profiles").write_text("a file where a folder should be")
    user = start()
    user.wait(lambda: user.app.opened)
    user.app.switch_profile("Ann")
    user.type("Rome tomorrow")
    user.wait(user.chat.problem.isVisible)
    qtbot.keyClick(user.chat.composer.input, Qt.Key.Key_Return)
    assert user.chat.composer.draft == "Rome tomorrow"
    assert "profiles" in shown_text(user.chat)
    user.sidebar.profiles.activated.emit(0)
    assert len(user.ask("Paris tomorrow").cards) == 3


def test_a_crash_at_the_start_returns_the_waiting_message_and_new_chat_tries_again(start, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(Workspace, "assistant", lambda *_: 1 / 0)
        user = start()
        user.type("Rome tomorrow")
        user.sees("could not be opened")
        user.wait(lambda: user.crashes)
    assert isinstance(user.crashes.pop(), ZeroDivisionError)
    assert (user.chat.composer.draft, user.chat.composer.stop_button.isVisible()) == ("Rome tomorrow", False)
    user.choose("New chat")
    assert len(user.ask("").cards) == 3


def test_a_new_companion_is_announced_once(start):
    user = start()
    shown = shown_text(user.ask("My daughter Lily loves zoos. Somewhere free in Rome tomorrow"))
    assert [shown.count(once) for once in ("Remembered", "daughter", "For this trip")] == [1, 1, 1]


def test_the_window_shows_before_the_core_is_imported():
    command = "import sys, travel_agent.ui.cli.main, travel_agent.ui.shell.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", command], capture_output=True, text=True, check=True).stdout.split()
    assert not {"asyncio", "pydantic", "sqlite3", "travel_agent.agent", "travel_agent.ui.panel"} & set(loaded)
