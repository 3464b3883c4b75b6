"""The window among other programs: its log, its single instance, its notifications and its menu entry."""

import configparser
import os
import shlex
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtWidgets import QMessageBox, QWidget
from travel_agent.ui.shell.crash import CrashReporter
from travel_agent.ui.shell.desktop_entry import install_entry
from travel_agent.ui.shell.error_log import write_log
from travel_agent.ui.shell.instance import SingleInstance
from travel_agent.ui.shell.notifier import notify

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="a Linux desktop convention")


def failure(secret):
    try:
        try:
            {}[secret]
        except KeyError as cause:
            raise ValueError(secret) from cause
    except ValueError as error:
        return error


@pytest.fixture
def window(qtbot, themed_app):
    made = QWidget()
    qtbot.addWidget(made)
    return made


def test_crashes_open_one_dialog_and_the_private_log_holds_no_text(qtbot, window, tmp_path):
    reporter = CrashReporter(tmp_path, window)
    for secret in ("sk-secret", "my passport"):
        reporter.report(failure(secret))
    qtbot.waitUntil(lambda: bool(window.findChildren(QMessageBox)))
    [box] = window.findChildren(QMessageBox)
    assert str(reporter.log_path) in box.text()
    log = reporter.log_path.read_text(encoding="utf-8")
    assert (log.count("builtins.ValueError"), log.count("Caused by builtins.KeyError")) == (2, 2)
    assert "in failure" in log
    assert "sk-secret" not in log
    assert "passport" not in log
    assert os.name == "nt" or stat.S_IMODE(reporter.log_path.stat().st_mode) == 0o600


def test_the_log_rotates_and_an_unwritable_one_is_reported(tmp_path):
    log = tmp_path / "errors.log"
    for _ in range(4):
        log.write_text("x" * 300_000)
        assert write_log(log, failure(""))
    assert sorted(path.name for path in tmp_path.glob("errors*")) == ["errors.log", "errors.log.1", "errors.log.2"]
    assert not write_log(log / "below a file", failure(""))


def test_a_second_start_knocks_on_the_first_of_the_same_folder_only(qtbot, tmp_path):
    first = SingleInstance(tmp_path)
    assert first.claim()
    with ThreadPoolExecutor() as elsewhere:
        with qtbot.waitSignal(first.knocked):
            claimed = elsewhere.submit(lambda: SingleInstance(tmp_path).claim())
        assert not claimed.result()
    (tmp_path / "other").mkdir()
    assert SingleInstance(tmp_path / "other").claim()
    first.release()
    assert SingleInstance(tmp_path).claim()


@linux_only
def test_a_notification_is_sent_as_text(qtbot, window, tmp_path, monkeypatch):
    program, record = tmp_path / "notify-send", tmp_path / "sent"
    program.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > "{record}"\n')
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    notify(window, "Reminder", "--book <b>now</b>")
    expected = ["--", "Reminder", "--book &lt;b&gt;now&lt;/b&gt;"]
    qtbot.waitUntil(lambda: record.exists() and record.read_text().splitlines()[-3:] == expected)


@linux_only
def test_the_desktop_entry_starts_the_window_on_the_same_data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    folder = tmp_path / 'my "trips" 100%'
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(install_entry(folder), encoding="utf-8")
    entry = parser["Desktop Entry"]
    program, *arguments = shlex.split(entry["Exec"].replace("\\\\", "\\").replace("%%", "%"))
    assert program.endswith("travel-agent-window")
    assert os.access(program, os.X_OK)
    assert arguments == ["--data-dir", str(folder)]
    assert (tmp_path / "icons/hicolor/scalable/apps" / f"{entry['Icon']}.svg").is_file()
