from dataclasses import replace
from datetime import time, timedelta

import pytest
from icalendar import Calendar
from pypdf import PdfReader
from PySide6.QtCore import QPoint, QRectF, Qt, QTime, QTimer
from PySide6.QtGui import QFontDatabase, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel
from travel_agent.ui.pictures import Pictures
from travel_agent.ui.place_details import PlaceDetails
from travel_agent.ui.trip.booking_form import BookingForm
from travel_agent.ui.trip.place_chooser import PlaceChooser
from travel_agent.ui.trip.reminder_list import ReminderList
from travel_agent.ui.trip.sketch import locate_stops
from travel_agent.ui.trip.stop_form import StopForm
from travel_agent.ui.trip.trip_pane import TripPane

from tests.support.loopback import Reply
from tests.support.pictures import tile_server, wikimedia
from tests.support.trips import NOW, forecasts, ids, plan, plan_days, plan_guide, reasons, remind, spot, starts, times
from tests.ui.dragging import drag, row_of
from travel_agent.memory.documents import temporary_documents
from travel_agent.memory.store import Memory
from travel_agent.settings.values import Keys, Origins, Settings
from travel_agent.task.services import Services, Traveller
from travel_agent.trips import weather_edits
from travel_agent.trips.reminders import local_now

PLACES = [spot(f"p{number}", number / 2, visit_minutes=60) for number in range(12)]
TRIP = plan_days(PLACES[:3], PLACES[3:5]).replace(reserve=tuple(PLACES[5:]))
Key, Held = Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def traveller(tmp_path):
    memory = Memory(tmp_path / "preferences.json", lang="en")
    yield Traveller.of(memory)
    memory.close()


@pytest.fixture
def books(traveller):
    return traveller.trips, traveller.reminders


@pytest.fixture
def open_pane(qtbot, engine, traveller, data_dir):
    def open_with(trip=TRIP, lang="en", **servers):
        traveller.trips.save(trip)
        settings = Settings(offline=True, origins=Origins(**{name: one.url for name, one in servers.items()}))
        services = Services(settings, Keys(), data_dir, lang, keeps_cache=False, model=None)
        pictures = Pictures(engine, engine)
        pictures.use(lambda: services)
        pane = TripPane(engine, lang, lambda: NOW, pictures)
        qtbot.addWidget(pane)
        pane.resize(790, 760)
        with qtbot.waitActive(pane):
            pane.show()
        pane.store.set_traveller(traveller, lambda: services)
        qtbot.waitUntil(lambda: pane.store.trip is not None)
        qtbot.wait(20)
        return pane

    return open_with


def texts(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def edited(qtbot, pane, act):
    before = pane.store.trip
    act()
    qtbot.waitUntil(lambda: pane.store.trip != before)
    return pane.store.trip


def order(trip):
    return [[stop.place.id for stop in day.stops] for day in trip.days]


def choose(text):
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text().startswith(text))
    menu.close()
    action.trigger()


def test_stops_are_dragged_within_a_day_to_another_and_from_the_tray(qtbot, open_pane, traveller):
    pane = open_pane()
    days, tray = pane.days_page.days, pane.days_page.tray
    (a, b, c), (d, e) = order(TRIP)

    def dragged(source, one, other, **where):
        return order(edited(qtbot, pane, lambda: drag(source, row_of(source, one), days, row_of(days, other), **where)))

    assert dragged(days, a, b, below=True) == [[b, a, c], [d, e]]
    assert dragged(days, c, e) == [[b, a], [d, c, e]]
    assert dragged(tray, "p5", b) == [["p5", b, a], [d, c, e]]
    assert "p5" in [row.place.id for row in days.rows if row.is_lit and row.place]
    assert traveller.trips.get(TRIP.id) == pane.store.trip
    for _ in range(3):
        edited(qtbot, pane, pane.undo_button.click)
    assert pane.store.trip.days == TRIP.days


def test_the_users_order_wins_with_a_warning_until_the_day_is_tidied(qtbot, open_pane):
    pane = open_pane(plan_days([spot("early", hours="08:00-11:00"), spot("long", 1, visit_minutes=180)]))
    days = pane.days_page.days
    trip = edited(qtbot, pane, lambda: drag(days, row_of(days, "early"), days, row_of(days, "long"), below=True))
    assert order(trip) == [["long", "early"]] and "⚠" in row_of(days, "early").text
    days.select(days.rows[0])
    assert order(edited(qtbot, pane, lambda: QTest.keyClick(days, Key.Key_T))) == [["early", "long"]]
    assert "⚠" not in row_of(days, "early").text


def test_every_edit_has_a_key_and_the_stop_stays_chosen(qtbot, open_pane):
    pane = open_pane()
    days, ((a, b, c), (d, e)) = pane.days_page.days, order(TRIP)

    def press(key, held=Held.NoModifier):
        return edited(qtbot, pane, lambda: QTest.keyClick(days, key, held))

    days.setFocus()
    days.select(row_of(days, b))
    assert order(press(Key.Key_Up, Held.AltModifier))[0] == [b, a, c]
    assert order(press(Key.Key_Right, Held.AltModifier)) == [[a, c], [d, e, b]]
    press(Key.Key_L)
    assert days.current.stop.locked and days.current.place.id == b
    press(Key.Key_L)
    assert reasons(press(Key.Key_O)) == {b: "sold_out"}
    days.select(row_of(days, a))
    before = times(pane.store.trip)
    assert a not in times(press(Key.Key_Delete))
    assert times(press(Key.Key_Z, Held.ControlModifier)) == before
    assert a not in times(edited(qtbot, pane, pane.redo_button.click))


def test_time_length_and_note_are_set_in_place_as_one_step(qtbot, open_pane):
    pane = open_pane()
    days = pane.days_page.days
    days.select(row_of(days, "p3"))
    QTest.keyClick(days, Key.Key_E)
    form = pane.findChild(StopForm)
    form.start.setTime(QTime(16, 0))
    form.minutes.setValue(45)
    form.note.setText("<b>Side door</b>")
    edited(qtbot, pane, lambda: QTest.keyClick(form.note, Key.Key_Return))
    assert "16:00–16:45" in row_of(days, "p3").text and "<b>Side door</b>" in row_of(days, "p3").text
    assert edited(qtbot, pane, pane.undo).days == TRIP.days


def test_any_name_can_be_added_and_a_wet_day_offers_a_swap(qtbot, open_pane):
    trip = plan([spot("park", indoor=False)]).replace(reserve=(spot("hall"),))
    pane = open_pane(weather_edits.refresh_weather(trip, forecasts(trip.request, ["rain"]))[0])
    days = pane.days_page.days

    def click(kind):
        area = days.visualRect(days.index_of(next(row for row in days.rows if row.kind == kind)))
        QTest.mouseClick(days.viewport(), Qt.MouseButton.LeftButton, pos=area.center())

    assert ids(edited(qtbot, pane, lambda: click("offer"))) == [{"hall"}]
    click("add")
    chooser = pane.findChild(PlaceChooser)
    chooser.search.setText("<b>Studio</b>")
    edited(qtbot, pane, chooser.accept)
    assert any(row.title == "<b>Studio</b>" and "price unknown" in row.text for row in days.rows)
    assert {label.textFormat() for label in pane.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_the_map_pans_zooms_selects_and_adds(qtbot, open_pane, serve):
    tiles = serve(tile_server())
    pane = open_pane(tiles=tiles)
    view, days = pane.days_page.map, pane.days_page.days
    qtbot.waitUntil(lambda: view.grab().toImage().pixelColor(30, view.height() // 2).red() < 80)
    assert len(tiles.requests) <= 12 and {one.path.split("/")[1] for one in tiles.requests} == {str(view.zoom)}

    def where(name):
        view.grab()
        return next(point.toPoint() for mark, point in view.shown if mark.name == name)

    before = where("p3")
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(20, 200))
    QTest.mouseMove(view, QPoint(60, 210))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(60, 210))
    assert where("p3") - before == QPoint(40, 10)
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=where("p3"))
    assert days.current.place.id == "p3"
    days.select(row_of(days, "p0"))
    assert view.selected.name == "p0"
    for _ in range(2):
        QTest.keyClick(view, "-")
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=where("p6"))
    assert "p6" in ids(edited(qtbot, pane, lambda: choose("Add to Sun")))[1]


@pytest.mark.parametrize("reply", [Reply(status=500), Reply("<html>Sign in</html>"), Reply("", delay=0.5)])
def test_failing_or_slow_pictures_leave_the_plan_usable_and_are_not_asked_for_again(qtbot, open_pane, serve, reply):
    server = serve(lambda _: reply)
    pane = open_pane(tiles=server, wikipedia=server, commons=server)
    days = pane.days_page.days
    days.select(row_of(days, "p0"))
    assert "p0" not in times(edited(qtbot, pane, lambda: QTest.keyClick(days, Key.Key_Delete)))
    qtbot.waitUntil(lambda: pane.days_page.map._pictures.tiles_failed)
    asked = [one.path for one in server.requests if one.path.endswith(".png")]
    assert len(asked) == len(set(asked)) and pane.days_page.map.shown


def test_details_show_the_photo_with_its_credit(qtbot, open_pane, serve):
    server = serve(wikimedia({"p0": (30, 120)}))
    pane = open_pane(wikipedia=server, commons=server)
    days = pane.days_page.days
    days.select(row_of(days, "p0"))
    QTest.keyClick(days, Key.Key_Return)
    details = pane.findChild(PlaceDetails)
    qtbot.waitUntil(lambda: details.credit.text() == "Photo: A && B, CC BY 4.0")
    assert "08:00–22:00" in texts(details) and details.grab().toImage().pixelColor(100, 80).name() == "#ff0000"
    assert sum(one.query.get("prop") == "coordinates|pageimages" for one in server.requests) <= 2


def test_a_booking_is_corrected_in_its_form_and_a_doubt_is_asked_about(qtbot, open_pane, tmp_path):
    pane = open_pane(plan_guide("beijing", days=2))
    (tmp_path / "a.txt").write_text(
        "您已购2026年7月20日G2次列车，上海虹桥站07:00开，北京南站11:36到，订单号E123456789", encoding="utf-8"
    )
    pane.files.import_file(tmp_path / "a.txt")
    qtbot.waitUntil(lambda: pane.findChild(BookingForm) is not None)
    form = pane.findChild(BookingForm)
    assert (form.name.text(), form.reference.text(), pane.store.trip.request.reservations) == ("G2", "E123456789", ())
    form.save()
    qtbot.waitUntil(lambda: "Save again" in form.problem.text())
    for day, *_ in (form.start, form.end):
        day.setDate(day.date().addDays(-37))
    trip = edited(qtbot, pane, form.save)
    assert trip.request.reservations[0].end.time() == time(11, 36) and min(starts(trip).values()) > "12:00"
    assert any(row.kind == "booking" and "G2" in row.title for row in pane.days_page.days.rows)


def test_costs_and_the_checklist_are_edited_on_their_pages(qtbot, open_pane, traveller):
    pane = open_pane()
    costs, checklist = pane.costs_page, pane.checklist_page
    costs.what.setText("Dinner")
    costs.amount.setValue(72)
    edited(qtbot, pane, costs.add_button.click)
    assert costs.total.text() == "CN¥72"
    checklist.new.setText("Kite")
    edited(qtbot, pane, checklist.new.returnPressed.emit)
    last = checklist.items.count() - 1
    edited(qtbot, pane, lambda: checklist.items.item(last).setCheckState(Qt.CheckState.Checked))
    assert [(item.text, item.done) for item in pane.store.view.checklist[last:]] == [("Kite", True)]
    checklist.items.setCurrentRow(last)
    checklist.remind_button.click()
    qtbot.waitUntil(lambda: [one.text for one in traveller.reminders.pending()] == ["Kite"])


def test_trips_are_copied_deleted_and_kept_apart_by_profile(qtbot, open_pane, traveller):
    pane = open_pane(TRIP.replace(created_at=NOW - timedelta(hours=1)))
    pane.menu_button.click()
    copy = edited(qtbot, pane, lambda: choose("Make a copy"))
    assert (pane.picker.count(), copy.days) == (2, TRIP.days) and copy.id != TRIP.id

    def agree():
        next(button for button in QApplication.activeModalWidget().buttons() if button.text() == "Delete").click()

    pane.menu_button.click()
    QTimer.singleShot(0, agree)
    assert edited(qtbot, pane, lambda: choose("Delete")).id == TRIP.id
    assert traveller.trips.get(copy.id) is None
    pane.store.refresh()
    pane.store.set_traveller(replace(traveller, documents=temporary_documents()), lambda: None)
    qtbot.wait(100)
    assert pane.store.trip is None and "No trips yet" in texts(pane)


def test_export_asks_for_a_file_and_reports_a_failure(qtbot, open_pane, tmp_path):
    pane = open_pane()
    pane.export()
    choose("Calendar")
    dialog = pane.findChild(QFileDialog)
    dialog.setDirectory(str(tmp_path))
    dialog.accept()
    qtbot.waitUntil(lambda: pane.status.text().startswith("Saved"))
    assert len(Calendar.from_ical(next(tmp_path.glob("*.ics")).read_bytes()).events) == 5
    pane.files.export_to(tmp_path / "missing" / "trip.md")
    qtbot.waitUntil(lambda: "missing" in pane.status.text())


def test_the_long_image_is_taller_in_large_type(qtbot, open_pane, tmp_path):
    pane = open_pane()
    for kind in ("png", "large-png"):
        pane.files.export_to(tmp_path / f"{kind}.png", kind)
    qtbot.waitUntil((tmp_path / "large-png.png").exists)
    usual, large = (QImage(str(tmp_path / f"{kind}.png")) for kind in ("png", "large-png"))
    assert usual.width() == large.width() == 1080 and large.height() > 1.3 * usual.height()


def test_the_pdf_keeps_chinese_searchable_over_several_pages(qtbot, open_pane, tmp_path):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("no Chinese font is installed")
    pane = open_pane(plan_guide("beijing", days=7), "zh")
    pane.files.export_to(tmp_path / "trip.pdf")
    qtbot.waitUntil((tmp_path / "trip.pdf").exists)
    pages = PdfReader(tmp_path / "trip.pdf", strict=True).pages
    text = "".join("".join(page.extract_text().split()) for page in pages)
    assert len(pages) > 1
    assert "北京7日游" in text
    assert all(stop.place.name_zh.replace(" ", "") in text for _, stop in pane.store.trip.stops())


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
