import json
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel
from travel_agent.ui.file_dialog import FileDialog
from travel_agent.ui.panel import side_panel
from travel_agent.ui.panel.learned_page import WeightBar
from travel_agent.ui.panel.side_panel import LEARNED, PEOPLE, VERSIONS, YOU, SidePanel

from tests.support.memories import LAKE, NOW, SILK, state
from travel_agent.memory.profile import Edit, Profile
from travel_agent.memory.store import Memory


@pytest.fixture
def memory(data_dir):
    opened = Memory(data_dir / "user_preferences.json", lang="en", home_currency="USD")
    yield opened
    opened.close()


class User:
    """Works the real panel, and waits for the engine after each act."""

    def __init__(self, qtbot, engine, memory):
        self.qtbot, self.engine = qtbot, engine
        self.panel = SidePanel(engine, "en")
        qtbot.addWidget(self.panel)
        with qtbot.waitActive(self.panel):
            self.panel.show()
            self.panel.activateWindow()
        self.panel.set_memory(memory)
        self.wait()

    def wait(self):
        for _ in range(2):
            done = []
            self.engine.call(lambda: None, done.append)
            self.qtbot.waitUntil(lambda done=done: bool(done))
        self.qtbot.waitUntil(lambda: self.panel.tabs.currentIndex() in self.panel.pages)

    def open(self, tab):
        self.panel.tabs.setCurrentIndex(tab)
        self.panel.refresh()
        self.wait()
        return self.panel.pages[tab]

    def texts(self):
        return "\n".join(each.text() for each in self.panel.findChildren(QLabel) if each.isVisible())

    def press(self, name):
        buttons = self.panel.findChildren(QAbstractButton)
        [found] = [each for each in buttons if each.isVisible() and name in (each.accessibleName(), each.text())]
        self.qtbot.mouseClick(found, Qt.MouseButton.LeftButton)
        self.wait()

    def type(self, box, text):
        box.setFocus()
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.wait()

    def choose(self, choice, text):
        choice.setCurrentText(text)
        choice.activated.emit(choice.currentIndex())
        self.wait()


@pytest.fixture
def user(qtbot, memory, engine):
    return User(qtbot, engine, memory)


def test_every_preference_can_be_edited(user, memory):
    fields = user.open(YOU).form.fields
    for key, text in (
        ("attraction_types", "Museums"),
        ("avoided_types", "Shopping"),
        ("special_requirements", "Pet-friendly"),
    ):
        fields[key].menu.aboutToShow.emit()
        next(action for action in fields[key].menu.actions() if action.text() == text).trigger()
    fields["attraction_types"].menu.actions()[-1].trigger()
    user.type(fields["attraction_types"].own_words, "hot springs")
    user.choose(fields["budget"].per, "Per group")
    user.type(fields["budget"].high, "1,200")
    for key, text in (("transport_mode", "Cycling"), ("activity_level", "Easy"), ("preferred_time", "Weekends")):
        user.choose(fields[key].choice, text)
    user.type(fields["group_size"].count, "12")
    user.type(fields["notes"].own_words, "no boats")
    assert memory.preferences().model_dump(mode="json") == {
        "attraction_types": ["museum", "hot springs"],
        "avoided_types": ["shopping"],
        "budget": {"min": 0, "max": 1200, "currency": "USD", "per": "group", "covers": "outing"},
        "home_city": None,
        "transport_mode": "cycling",
        "activity_level": "easy",
        "preferred_time": "weekend",
        "group_size": 12,
        "special_requirements": ["pet_friendly"],
        "notes": ["no boats"],
    }
    assert len(memory.versions()) == 10 and fields["notes"].own_words.text() == ""
    user.choose(fields["transport_mode"].choice, "Not set")
    assert memory.preferences().transport_mode is None


def test_a_range_can_be_moved_through_an_impossible_one(user, memory):
    state(memory, budget=200)
    budget = user.open(YOU).form.budget
    user.type(budget.low, "300")
    assert "Not saved yet" in user.texts() and memory.preferences().budget.min == 0
    user.type(budget.high, "500")
    assert (memory.preferences().budget.min, memory.preferences().budget.max) == (300, 500)
    assert "Not saved yet" not in user.texts()


def test_a_typed_secret_is_masked_and_the_user_is_told(user, memory):
    user.type(user.open(YOU).form.fields["notes"].own_words, "call me on 13812345678 if it rains")
    assert memory.preferences().notes == ("call me on ••• if it rains",)
    assert "I masked a phone number" in user.texts()
    user.type(user.open(PEOPLE).name, "Ann 13812345678")
    assert list(memory.profile().people()) == ["Ann •••"]
    assert "13812345678" not in repr(memory.versions())


def test_an_imported_secret_can_still_be_deleted(user, memory):
    state(memory, notes="passport E12345678")
    [row] = user.open(YOU).form.fields["notes"].rows.rows.values()
    user.press(row.private.accessibleName())
    assert [entry.private for entry in memory.profile().entries] == [True]
    user.press(row.delete.accessibleName())
    assert not memory.profile().entries


def test_the_wheel_changes_nothing(user, memory):
    fields = user.open(YOU).form.fields
    for control in (fields["group_size"].count, fields["transport_mode"].choice):
        control.setFocus()
        for turn in (-120, 120):
            keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
            QApplication.sendEvent(control, QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, turn), *keys))
    user.wait()
    assert memory.versions() == []


def test_an_update_shows_its_source_as_text_and_spares_what_is_being_typed(user, memory):
    fields = user.open(YOU).form.fields
    fields["budget"].high.setFocus()
    user.qtbot.keyClicks(fields["budget"].high, "45")
    state(memory, "I <b>love</b> art", attraction_types="art", group_size=3)
    user.open(YOU)
    assert "You said · 2026-05-02\n“I <b>love</b> art”" in user.texts()
    assert {each.textFormat() for each in user.panel.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert (fields["group_size"].count.value(), fields["budget"].high.text(), len(memory.versions())) == (3, "45", 1)


def test_a_private_mark_keeps_the_source_and_outlasts_an_edit(user, memory):
    state(memory, "take it easy", activity_level="easy", notes="asthma")
    fields = user.open(YOU).form.fields
    user.press("Keep private: Pace: Easy")
    [pace] = memory.profile().find("activity_level")
    assert (pace.private, pace.origin, pace.quote) == (True, "stated", "take it easy")
    user.choose(fields["activity_level"].choice, "Moderate")
    assert memory.profile().find("activity_level")[0].private
    user.press("Keep private: Pace: Moderate")
    user.press("Delete: Notes: asthma")
    assert [(entry.value, entry.private) for entry in memory.profile().entries] == [("moderate", False)]


def test_a_refused_edit_puts_the_control_back_and_keeps_the_words(user, memory, monkeypatch):
    monkeypatch.setattr("travel_agent.memory.ledger.MAX_ENTRIES", 0)
    refusals = []
    user.engine.refused.connect(refusals.append)
    fields = user.open(YOU).form.fields
    user.choose(fields["activity_level"].choice, "Easy")
    user.type(fields["notes"].own_words, "no boats")
    user.type(fields["budget"].high, "50")
    assert (fields["activity_level"].choice.currentText(), fields["notes"].own_words.text()) == ("Not set", "no boats")
    assert len(refusals) == 3 and fields["budget"].high.text() == ""


def test_wishes_stand_apart_and_can_be_kept_or_dropped(user):
    wishes, _ = Profile().apply([Edit(key="budget", value={"max": 0})], origin="stated", at=NOW)
    heard = []
    user.panel.keep_wish.connect(lambda entry: heard.append(("keep", entry)))
    user.panel.drop_wish.connect(lambda entry: heard.append(("drop", entry)))
    user.panel.show_wishes(wishes)
    assert "For this trip only" in user.texts()
    user.qtbot.wait(50)  # Until it is laid out.
    user.press("Keep this")
    user.press("Drop: Budget: free only")
    assert heard == [("keep", wishes.entries[0]), ("drop", wishes.entries[0])]
    user.panel.show_wishes(Profile())
    assert "For this trip only" not in user.texts()


def test_companions_have_their_own_preferences_and_relations(user, memory):
    page = user.open(PEOPLE)
    user.choose(page.role, "sister")
    user.type(page.name, "Bea")
    user.type(page.name, "Ann")
    user.type(page.name, "ann")
    assert "already here" in user.texts()
    user.press("Age and preferences of Ann")
    fields = page.cards.rows["Ann"].form.fields
    user.type(fields["age"].count, "7")
    user.choose(fields["activity_level"].choice, "Easy")
    assert "is your mother" not in user.texts() and not page.add_relation.isEnabled()
    for choice, text in ((page.first, "Ann"), (page.second, "Ann"), (page.relation, "daughter")):
        user.choose(choice, text)
    assert not page.add_relation.isEnabled()
    user.choose(page.second, "Bea")
    user.press("Add relation")
    profile = memory.profile()
    assert profile.relations() == [
        {"a": "Bea", "b": "user", "label": "sister"},
        {"a": "Ann", "b": "Bea", "label": "daughter"},
    ]
    assert (profile.find("age", "Ann")[0].value, profile.preferences("Ann").activity_level) == (7, "easy")
    assert profile.preferences().activity_level is None and profile.people()["Bea"].role == "sister"
    user.press("Delete: Bea is your sister")
    assert memory.profile().people()["Bea"].role is None
    user.press("Delete: Companion: Ann")
    assert (list(memory.profile().people()), memory.profile().relations()) == (["Bea"], [])


def test_weights_and_history_can_be_forgotten_and_sharing_is_off_at_first(user, memory):
    now = side_panel._now()
    memory.activity.record_feedback(LAKE, "accepted", name="West Lake", at=now)
    memory.activity.record_feedback(SILK, "rejected", name="Silk Museum", at=now)
    page = user.open(LEARNED)
    assert sorted(bar.weight for bar in page.findChildren(WeightBar)) == [-0.15, 0.3, 0.3]
    user.press("Forget: Parks")
    user.press("Forget: Silk Museum")
    assert set(memory.activity.weights(now)) == {"nature", "museum"} and memory.activity.verdicts() == {
        LAKE.id: "accepted"
    }
    assert not page.share.isChecked()
    page.share.click()
    user.wait()
    assert memory.documents.get("flags", "share_learning") == {"on": True} and page.share.isChecked()


def test_versions_show_diffs_page_by_page_and_roll_back(user, memory):
    for size in range(2, 15):
        state(memory, group_size=size)
    user.open(VERSIONS)
    assert "Group size: 13 people → 14 people" in user.texts() and "+ Group size: 2 people" not in user.texts()
    user.press("Show more")
    with user.qtbot.waitSignal(user.panel.changed):
        user.press("Roll back to version 1")
    assert memory.preferences().group_size == 2 and "Rolled back to version 1" in user.texts()


def test_export_reset_import_and_erase(user, memory, tmp_path, monkeypatch):
    state(memory, group_size=4)
    questions, answers = [], iter([False, True, True])
    monkeypatch.setattr(side_panel, "confirm", lambda *asked: questions.append(asked[2]) or next(answers))
    monkeypatch.setattr(FileDialog, "open", lambda dialog: dialog.fileSelected.emit(str(tmp_path / "out.json")))
    user.press("Export")
    assert json.loads((tmp_path / "out.json").read_bytes())["preferences"]["group_size"] == 4
    for name, size in (("Reset", 4), ("Reset", None), ("Import", 4)):
        user.press(name)
        assert memory.preferences().group_size == user.open(YOU).form.fields["group_size"].count.number() == size
    with user.qtbot.waitSignal(user.panel.erased):
        user.press("Erase everything")
    assert memory.versions() == [] and "Reset only" in questions[-1]


def test_nothing_crosses_a_switch_of_profile(user, memory, data_dir, monkeypatch):
    other = Memory(data_dir / "other.json")
    state(other, group_size=9)
    box = user.open(YOU).form.budget.high
    box.setFocus()
    user.qtbot.keyClicks(box, "77")
    user.panel.set_memory(other)
    assert user.open(YOU).form.budget.high.text() == ""
    assert (memory.preferences().budget.max, other.preferences().budget.max) == (77, None)

    busy = threading.Event()
    user.engine.call(busy.wait)
    monkeypatch.setattr(side_panel, "confirm", lambda *_: True)
    with user.qtbot.assertNotEmitted(user.panel.erased):
        user.panel.erase()
        user.panel.set_memory(memory)
        busy.set()
        user.wait()
    assert (other.versions(), memory.preferences().budget.max) == ([], 77)
    other.close()


def test_tab_visits_new_rows_in_their_place_and_every_stop_has_a_name(user, memory):
    state(memory, attraction_types="art")
    user.open(YOU)
    user.panel.tabs.tabBar().setFocus()
    names = []
    while "Erase everything" not in names and len(names) < 50:
        user.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        focused = QApplication.focusWidget()
        names.append(focused.accessibleName() or focused.text())
    assert names[:4] == ["Add to Likes", "Keep private: Likes: Art", "Delete: Likes: Art", "Add a preference"]
    assert all(names) and names[-4:] == ["Export", "Import", "Reset", "Erase everything"]
