from dataclasses import replace
from datetime import timedelta

import pytest
from icalendar import Calendar
from pypdf import PdfReader
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton
from travel_agent.ui.trip.place_chooser import PlaceChooser
from travel_agent.ui.trip.reminder_list import ReminderList
from travel_agent.ui.trip.sketch import locate_stops
from travel_agent.ui.trip.trip_tab import TripTab

from tests.support.trips import NOW, SUNDAY, forecasts, ids, plan, plan_guide, reasons, remind, spot, times
from travel_agent.memory.documents import temporary_documents
from travel_agent.memory.store import Memory
from travel_agent.task.services import Traveller
from travel_agent.trips import weather_edits
from travel_agent.trips.reminders import local_now

PLACES = [spot(f"p{number}", number / 10, visit_minutes=60) for number in range(12)]


@pytest.fixture
def traveller(tmp_path):
    memory = Memory(tmp_path / "preferences.json", lang="en")
    yield Traveller.of(memory)
    memory.close()


@pytest.fixture
def books(traveller):
    return traveller.trips, traveller.reminders


@pytest.fixture
def open_tab(qtbot, engine, books, traveller):
    def open_with(trip, lang="en"):
        books[0].save(trip)
        tab = TripTab(engine, lang, lambda: NOW)
        qtbot.addWidget(tab)
        tab.resize(700, 600)
        with qtbot.waitActive(tab):
            tab.show()
        tab.set_traveller(traveller)
        qtbot.waitUntil(lambda: tab.trip is not None)
        return tab

    return open_with


def texts(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def edited(qtbot, tab, act):
    revision = tab.trip.revision
    act()
    qtbot.waitUntil(lambda: tab.trip.revision > revision)
    return tab.trip


def test_every_edit_by_keyboard_is_saved_and_the_focus_stays(qtbot, open_tab, books):
    tab = open_tab(plan(PLACES, 2))

    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        return edited(qtbot, tab, lambda: qtbot.keyClick(QApplication.focusWidget(), key, modifier))

    def focused():
        return QApplication.focusWidget().stop

    tab.days.setFocus()
    qtbot.keyClick(tab.days, Qt.Key.Key_Tab)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Down)
    second = tab.trip.days[0].stops[1].place.id
    assert focused().place.id == second
    press(Qt.Key.Key_L)
    assert focused().locked
    press(Qt.Key.Key_L)
    assert second not in times(press(Qt.Key.Key_S))
    third = focused().place.id
    assert reasons(press(Qt.Key.Key_O)) == {third: "sold_out"}
    before = times(tab.trip)
    assert len(times(press(Qt.Key.Key_Delete))) == len(before) - 1
    assert times(press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)) == before
    assert third in times(press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier))
    assert times(edited(qtbot, tab, tab.redo_button.click)) == before
    assert books[0].get(tab.trip.id) == tab.trip


def test_moving_by_menu_and_a_refusal_with_its_reason(qtbot, open_tab):
    tab = open_tab(plan([], 3, wanted=(spot("museum", hours="Tu-Su 09:00-17:00"),)))
    sunday, monday = tab.day_view.rows[0].moves.actions()
    monday.trigger()
    qtbot.waitUntil(lambda: tab.status.text() == "museum does not fit: it is closed then.")
    assert times(edited(qtbot, tab, sunday.trigger))["museum"][0] == SUNDAY


def test_any_name_can_be_added_and_stays_text(qtbot, open_tab):
    tab = open_tab(plan(PLACES))
    tab.day_view.add_button.click()
    qtbot.waitUntil(lambda: tab.findChild(PlaceChooser) is not None)
    chooser = tab.findChild(PlaceChooser)
    qtbot.keyClicks(chooser.search, "P11")
    assert (chooser.list.count(), chooser.place().id) == (1, "p11")
    chooser.search.setText("<b>Studio</b>")
    edited(qtbot, tab, lambda: qtbot.keyClick(chooser.search, Qt.Key.Key_Return))
    assert "<b>Studio</b>\nprice unknown · check hours" in texts(tab.day_view)
    assert {label.textFormat() for label in tab.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_wet_day_offers_a_swap(qtbot, open_tab):
    trip = plan([spot("park", indoor=False)]).replace(reserve=(spot("hall"),))
    tab = open_tab(weather_edits.refresh_weather(trip, forecasts(trip.request, ["rain"]))[0])
    tab.set_unit("F")
    assert "86°F" in texts(tab)
    swap = next(button for button in tab.day_view.findChildren(QPushButton) if button.text() == "Swap")
    assert ids(edited(qtbot, tab, swap.click)) == [{"hall"}]


def test_trips_are_reopened_deleted_and_kept_apart_by_profile(qtbot, open_tab, books, traveller):
    old = plan(PLACES, 2)
    books[0].save(old)
    tab = open_tab(plan(PLACES, now=NOW + timedelta(hours=1)))
    assert (tab.picker.count(), tab.days.count()) == (2, 1)
    qtbot.keyClick(tab.picker, Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: tab.trip == old)

    def agree():
        next(button for button in QApplication.activeModalWidget().buttons() if button.text() == "Delete").click()

    QTimer.singleShot(0, agree)
    tab.delete_button.click()
    qtbot.waitUntil(lambda: tab.picker.count() == 1)
    assert books[0].get(old.id) is None
    tab.refresh()
    tab.set_traveller(replace(traveller, documents=temporary_documents()))
    qtbot.wait(100)
    assert tab.trip is None
    assert texts(tab).startswith("No trips yet")


def test_export_asks_for_a_file_and_reports_a_failure(qtbot, open_tab, tmp_path):
    tab = open_tab(plan(PLACES))
    tab.export()
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["Calendar (.ics)…", "PDF (.pdf)…", "Markdown (.md)…"]
    menu.actions()[0].trigger()
    menu.close()
    dialog = tab.findChild(QFileDialog)
    dialog.setDirectory(str(tmp_path))
    dialog.accept()
    qtbot.waitUntil(lambda: tab.status.text().startswith("Saved"))
    assert len(Calendar.from_ical((tmp_path / "A-day-in-Town.ics").read_bytes()).events) == 4
    tab.export_to(tmp_path / "missing" / "trip.md")
    qtbot.waitUntil(lambda: "missing" in tab.status.text())


def test_the_pdf_keeps_chinese_searchable_over_several_pages(qtbot, open_tab, tmp_path):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("no Chinese font is installed")
    tab = open_tab(plan_guide("beijing", days=7), "zh")
    tab.export_to(tmp_path / "trip.pdf")
    qtbot.waitUntil((tmp_path / "trip.pdf").exists)
    pages = PdfReader(tmp_path / "trip.pdf", strict=True).pages
    text = "".join("".join(page.extract_text().split()) for page in pages)
    assert len(pages) > 1
    assert "北京7日游" in text
    assert all(stop.place.name_zh.replace(" ", "") in text for _, stop in tab.trip.stops())


def test_the_sketch_has_north_up_and_no_hidden_marker():
    day = plan([spot("south"), spot("twin"), spot("north", 5)]).days[0]
    points, _ = locate_stops(day, QRectF(0, 0, 200, 200))
    at = {day.stops[number - 1].place.id: point for number, point in points.items()}
    assert at["north"].y() < at["south"].y() - 100
    assert (at["south"] - at["twin"]).manhattanLength() >= 19


def test_reminders_are_listed_and_cancelled(qtbot, engine, books, traveller):
    reminders, now = books[1], local_now()
    for hours, text in ((2, "Later"), (1, "Sooner")):
        remind(reminders, text, now + timedelta(hours=hours), now=now)
    view = ReminderList(engine, "en")
    qtbot.addWidget(view)
    view.show()
    view.set_traveller(traveller)
    qtbot.waitUntil(lambda: len(view.cancel_buttons) == 2)
    assert "only while the app is running" in texts(view)
    view.cancel_buttons[0].click()
    qtbot.waitUntil(lambda: len(view.cancel_buttons) == 1)
    assert [reminder.text for reminder in reminders.pending()] == ["Later"]
