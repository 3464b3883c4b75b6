"""The chat and the trip side by side."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from travel_agent.ui.chat.presenter import MOST_ROWS
from travel_agent.ui.dialogs.import_dialog import ImportPlacesDialog
from travel_agent.ui.trip.booking_form import BookingForm
from travel_agent.ui.trip.trip_form import TripForm

from tests.ui.dragging import drag
from tests.ui.looking import find_button, shown_text


def planned(start):
    user = start()
    turn = user.ask("Plan 3 days in Tokyo from Saturday")
    pane = user.app.pages.trip_pane
    user.wait(lambda: pane.store.trip)
    user.sees("Change the details…")
    return user, turn, pane, pane.days_page.days


def test_a_change_on_either_side_lights_up_on_the_other_and_undo_is_shared(start):
    user, turn, pane, days = planned(start)
    assert (
        user.chat.isVisible() and pane.isVisible() and "Lunch" not in shown_text(turn) and "Day 3" in shown_text(turn)
    )
    before, (first, second, *_) = pane.store.trip, [row for row in days.rows if row.stop]
    drag(days, first, days, second, below=True)
    user.sees("Changed in the trip")
    user.ask("undo")
    user.wait(lambda: pane.store.trip.days == before.days)
    assert first.title in [row.title for row in days.rows if row.is_lit]
    user.window.panel_toggle.click()
    assert user.window.panel_holder.isVisible() and pane.isVisible() and user.window.minimumSizeHint().width() <= 1280


def test_a_proposal_is_previewed_and_declining_it_brings_the_plan_back(start):
    user, _, pane, days = planned(start)
    rows, trip = list(days.rows), pane.store.trip
    turn = user.ask("drop day 2")
    assert pane.preview_note.isVisible() and any(row.kind == "gone" for row in days.rows) and pane.store.trip == trip
    user.answer_to(turn.proposal.no_button.click)
    assert days.rows == rows and not pane.preview_note.isVisible()


def test_a_trip_is_started_and_its_terms_are_corrected_in_the_form(start):
    user = start()
    user.wait(lambda: user.app.opened)

    def form():
        user.wait(lambda: any(one.isVisible() for one in user.window.findChildren(TripForm)))
        return next(one for one in user.window.findChildren(TripForm) if one.isVisible())

    user.choose("New trip…")
    new = form()
    new.legs[0][0].setCurrentText("Tokyo")
    new.add_leg("Kyoto", 2)
    turn = user.answer_to(new.save_button.click)
    store = user.app.pages.trip_pane.store
    user.wait(lambda: store.trip)
    assert [day.city.key for day in store.trip.days] == ["tokyo"] * 3 + ["kyoto"] * 2
    turn.plan_card.edit_button.click()
    again = form()
    again.people.setValue(4)
    user.answer_to(again.save_button.click)
    user.wait(lambda: store.trip.request.party_size == 4)
    assert len(store.view.titles) == 1 and user.stored(lambda memory: memory.preferences().group_size) is None


def test_a_pasted_booking_can_be_corrected_before_it_is_saved(start):
    user, _, pane, _ = planned(start)
    turn = user.ask(
        "Booking confirmed. Flight JL44 from LHR to HND. Departs 8 May "
        "2026 19:00, arrives 9 May 2026 14:55. Reference: ABC123"
    )
    user.sees("Correct…")
    find_button(turn, "Correct…").click()
    form = user.window.findChild(BookingForm)
    form.reference.setText("XYZ789")
    user.answer_to(form.save)
    user.wait(lambda: [one.reference for one in pane.store.trip.request.reservations] == ["XYZ789"])


def test_a_dropped_list_of_places_opens_the_import(start, tmp_path):
    user, data = start(), QMimeData()
    user.wait(lambda: user.app.opened)
    (tmp_path / "a.csv").write_text("name,city\nTea Farm,Hangzhou\n")
    data.setUrls([QUrl.fromLocalFile(tmp_path / "a.csv")])
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    user.wait(lambda: user.window.findChild(ImportPlacesDialog))
    assert user.window.findChild(ImportPlacesDialog).file.text() == str(tmp_path / "a.csv")


def test_rows_are_let_go_even_when_each_message_follows_its_answer_at_once(start):
    user = start()
    user.ask("What should I see in London tomorrow?")
    counts, answered = [], []

    def go_on():
        last = user.chat.transcript.rows[-1]
        if len(counts) < MOST_ROWS and getattr(last, "answer", None) and last.answer not in answered:
            answered.append(last.answer)
            counts.append(len(user.chat.transcript.rows))
            user.chat.send(("And Paris?", "And Rome?")[len(counts) % 2])

    timer = QTimer(user.window, interval=0, timeout=go_on)
    timer.start()
    for count in range(MOST_ROWS):
        user.wait(lambda count=count: len(counts) > count)
    timer.stop()
    assert max(counts) <= MOST_ROWS + 6


def test_a_long_chat_keeps_only_the_rows_near_the_view_and_can_scroll_back(start):
    user = start()
    transcript = user.chat.transcript
    for number in range(1, 26):
        user.type(f"Remind me in {number} days to pack")
        user.wait(lambda n=number: len(user.stored(lambda memory: memory.documents.all("reminder"))) == n)
        user.wait(lambda: user.chat.presenter.settled)
    user.wait(lambda: len(transcript.rows) <= MOST_ROWS + 2)
    user.wait(lambda: transcript.verticalScrollBar().setValue(0) or len(transcript.rows) >= 50)
    assert [row.text for row in transcript.rows[::2]] == [
        f"Remind me in {number} days to pack" for number in range(1, 26)
    ]
