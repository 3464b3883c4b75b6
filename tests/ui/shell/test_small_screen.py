"""1280 by 720 at 200% scale."""

import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QApplication
from travel_agent.ui import screen

from tests.ui.looking import find_button

SCREEN = QSize(640, 360)


@pytest.fixture
def user(start, monkeypatch):
    """With the panel open, which leaves the chat the least room."""
    monkeypatch.setattr(screen, "_screen_size", lambda _: SCREEN)
    opened = start()
    opened.wait(lambda: opened.app.pages.panel)
    opened.window.resize(screen.room_for(opened.window))
    return opened


def fits(window):
    return window.size().boundedTo(screen.room_for(window)) == window.size()


def test_the_two_sides_take_turns(qtbot, user):
    window = user.window
    for toggle, shown in ((window.sidebar_toggle, [True, False]), (window.panel_toggle, [False, True])):
        toggle.setChecked(True)
        qtbot.wait(30)
        assert [window.sidebar.isVisible(), window.panel_holder.isVisible()] == shown
        assert fits(window)


@pytest.mark.parametrize("item", ["Settings…", "Import places…", "Export preferences…", "Import preferences…"])
def test_dialogs_stay_on_the_screen(user, item):
    user.choose(item)
    user.wait(QApplication.activeModalWidget)
    dialog = QApplication.activeModalWidget()
    assert fits(dialog)
    dialog.reject()


def test_an_example_shows_without_scrolling(user):
    example = find_button(user.chat, "What should I see in London tomorrow?")
    user.wait(lambda: example.visibleRegion().boundingRect().height() == example.height())


def test_a_card_fits_beside_the_panel(user):
    card = user.ask("London tomorrow").cards[0]
    link = find_button(card, "Map")
    user.wait(lambda: card.go_button.y() > link.geometry().bottom())
    assert card.rate_button.mapTo(card, QPoint(card.rate_button.width(), 0)).x() <= card.width()


def test_the_trip_fits_beside_the_chat(user):
    user.ask("Plan 2 days in Tokyo from Saturday")
    user.wait(lambda: user.app.pages.trip_pane.store.trip)
    assert user.window.trip_holder.isVisible() and not user.window.panel_holder.isVisible()
    assert user.window.minimumSizeHint().width() <= SCREEN.width()
