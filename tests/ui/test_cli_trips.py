import argparse
import json
import os
import subprocess
import sys
from datetime import timedelta

import pytest
from icalendar import Calendar
from pypdf import PdfReader
from travel_agent.ui.cli import trips as command

from tests.support.trips import NOW, plan, remind, spot
from travel_agent.common.texts import RefusalError
from travel_agent.memory.store import Memory
from travel_agent.settings.values import Settings
from travel_agent.trips.book import TripBook
from travel_agent.trips.reminders import ReminderBook, local_now

OLD, NEW = plan([spot("Fort")]), plan([spot("Mill")], now=NOW + timedelta(hours=1))


@pytest.fixture
def memory(tmp_path):
    opened = Memory(tmp_path / "user_preferences.json")
    for trip in (OLD, NEW):
        TripBook(opened.documents).save(trip)
    yield opened
    opened.close()


@pytest.fixture
def run(memory, capsys):
    def run_command(*arguments):
        parser = argparse.ArgumentParser()
        command.add_parser(parser.add_subparsers())
        assert command.run(parser.parse_args(list(map(str, arguments))), memory, Settings(), "en") == 0
        return capsys.readouterr().out

    return run_command


def test_list_and_show(run):
    assert run("trips", "list").splitlines()[0] == f"{NEW.id}  A day in Town  Sat 13 June"
    assert [row["plan"] for row in json.loads(run("trips", "list", "--json"))] == [NEW.outline(), OLD.outline()]
    assert "09:00–10:30 **Fort**" in run("trips", "show", OLD.id)
    with pytest.raises(RefusalError, match="no saved trip with the id nope"):
        run("trips", "show", "nope")


def test_export_takes_the_newest_trip_and_the_format_from_the_name(run, tmp_path):
    run("trips", "export", tmp_path / "trip.ICS")
    assert [event["summary"] for event in Calendar.from_ical((tmp_path / "trip.ICS").read_bytes()).events] == ["Mill"]
    with pytest.raises(RefusalError, match="--format"):
        run("trips", "export", tmp_path / "trip.txt")
    run("trips", "export", OLD.id, tmp_path / "trip.txt", "--format", "md")
    assert "[Fort]" in (tmp_path / "trip.txt").read_text(encoding="utf-8")


def test_reminders(run, memory, tmp_path):
    now = local_now()
    reminder = remind(ReminderBook(memory.documents), "Book", now + timedelta(days=1), now=now)
    assert [row["id"] for row in json.loads(run("reminders", "list", "--json"))] == [reminder.id]
    assert "only while the app is running" in run("reminders", "list")
    run("reminders", "export", tmp_path / "reminders.ics")
    assert len(Calendar.from_ical((tmp_path / "reminders.ics").read_bytes()).walk("VALARM")) == 1
    assert run("reminders", "cancel", reminder.id).startswith("Cancelled: Book (tomorrow")
    assert run("reminders", "list") == "There are no pending reminders.\n"


EXPORTER = """
import argparse, sys
from travel_agent.memory.store import Memory
from travel_agent.settings.values import Settings
from travel_agent.ui.cli import trips
parser = argparse.ArgumentParser()
trips.add_parser(parser.add_subparsers())
for name in ("trip.ics", "trip.pdf"):
    trips.run(parser.parse_args(["trips", "export", name]), Memory("user_preferences.json"), Settings(), "en")
    print("PySide6" in sys.modules)
"""


def test_only_the_pdf_loads_qt_and_it_needs_no_display(memory, tmp_path):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    done = subprocess.run([sys.executable, "-c", EXPORTER], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (0, ["False", "True"]), done.stderr
    assert "Mill" in PdfReader(tmp_path / "trip.pdf").pages[0].extract_text()
