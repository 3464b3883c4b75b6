"""Proposals, changes and undo in the real window."""

import pytest
from PySide6.QtWidgets import QAbstractButton

from tests.ui.looking import find_button, shown_text, wording

ROME = {"en": "Plan 4 days in Rome from 16 June", "zh": "帮我规划6月16日开始的罗马4天行程"}
LOOSELY_SHORTER = {"en": "honestly I think we need one day less", "zh": "想了想，感觉还是得少玩一天才行"}
WORDS = {"en": ("Undo", "Redo"), "zh": ("撤销", "重做")}


def days_stored(user):
    with user.qtbot.waitCallback(timeout=20_000) as done:
        user.app.engine.call(lambda: len(user.app.opened.assistant.trips.all()[0].days), done)
    return done.args[0]


def buttons(turn):
    return {wording(each) for each in turn.findChildren(QAbstractButton) if each.isVisible()}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_guess_waits_for_a_yes_and_one_click_takes_it_back(start, lang):
    user, (undo, redo) = start(lang), WORDS[lang]
    user.ask(ROME[lang])
    asked = user.ask(LOOSELY_SHORTER[lang])
    user.sees(asked.answer.proposal.lines[0])
    assert days_stored(user) == 4
    done = user.answer_to(asked.proposal.yes_button.click)
    assert days_stored(user) == 3 and not asked.proposal.yes_button.isVisible()
    user.wait(lambda: undo in buttons(done))
    undone = user.answer_to(find_button(done, undo).click)
    assert days_stored(user) == 4
    user.wait(lambda: redo in buttons(undone))
    user.answer_to(find_button(undone, redo).click)
    assert days_stored(user) == 3


def test_a_no_changes_nothing_and_a_proposal_lapses_when_the_talk_moves_on(start):
    user = start()
    user.ask(ROME["en"])
    user.answer_to(user.ask(LOOSELY_SHORTER["en"]).proposal.no_button.click)
    asked = user.ask(LOOSELY_SHORTER["en"])
    user.ask("What's on day 2?")
    assert not asked.proposal.yes_button.isVisible()
    user.ask("yes")
    assert days_stored(user) == 4


def test_an_edit_shows_what_changed_and_the_words_that_went_unused(start):
    user = start()
    user.ask(ROME["en"])
    turn = user.ask("My cousin has just adopted a greyhound, please take the Pantheon out")
    user.sees("Not used: My cousin has just adopted a greyhound")
    assert "− Pantheon" in shown_text(turn) and "Colosseum" not in shown_text(turn)
