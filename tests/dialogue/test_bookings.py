"""Bookings, pasted itineraries, costs and the checklist, from words and files to the trip."""

import json

import pytest
from travel_agent.ui.cli.main import main

ROME = "Plan 3 days in Rome from 16 June"
FLIGHT = """Your booking is confirmed. Booking reference: QX7K2P
Flight BA559, Thu 18 June 2026
Departs 17:40 Rome Fiumicino (FCO)
Arrives 19:25 London Heathrow (LHR)
Total paid: £214.50"""


def test_a_confirmation_is_shown_first_then_only_its_day_changes_and_twice_adds_nothing(talk):
    before = talk(ROME)
    assert (asked := talk(FLIGHT))["proposal"] and asked["bookings"] == []
    after = talk.confirm()
    [flight] = after["bookings"]
    assert (flight["name"], flight["start"], flight["end"]) == (
        "BA559",
        "2026-06-18T17:40:00+02:00",
        "2026-06-18T19:25:00+01:00",
    )
    assert after["plan"][:2] == before["plan"][:2] and after["plan"][2]["stops"][-1]["end"] <= "14:45"
    assert after["effective"] == before["effective"] and after["remembered"] == []
    assert talk.and_confirm(FLIGHT)["bookings"] == after["bookings"]


def test_a_12306_message_is_read_and_its_missing_arrival_is_asked_for(talk):
    talk("帮我规划6月16日开始的西安3天行程")
    output = talk("【12306】订单EK12345678，张三您已购6月16日G87次03车05A号，北京西站09:00开，检票口5。")
    assert "到" in output["reply"]
    [train] = talk.confirm()["bookings"]
    assert (train["kind"], train["name"], train["start"], train["end"]) == (
        "train",
        "G87",
        "2026-06-16T09:00:00+08:00",
        None,
    )


def test_a_pasted_note_keeps_its_days_and_order_and_leaves_out_what_it_warns_of(start_talk):
    talk = start_talk(lang="zh")
    output = talk.and_confirm("西安两日游攻略\nDay1：钟楼→西安城墙→老王书屋\nDay2：大雁塔→陕西历史博物馆\n避雷：回民街")
    names = [[stop["name"] for stop in day["stops"]] for day in output["plan"]]
    assert names == [["西安钟楼", "西安城墙", "老王书屋"], ["大雁塔", "陕西历史博物馆"]]
    assert "回民街" in output["reply"]


def test_the_cost_holds_bookings_tickets_and_own_lines_and_names_what_is_not_counted(talk):
    talk(f"{ROME}, total budget 1000 euros")
    talk.and_confirm(FLIGHT)
    talk.and_confirm("I spent 45 euros on dinner")
    reply = talk("What's the total cost?")["reply"]
    assert all(words in reply for words in ("€45", "€1,000", "Not counted"))
    assert "Book Vatican Museums" in talk("What should I pack?")["reply"]


def test_a_calendar_file_is_imported_once_as_one_step(talk, tmp_path, capsys):
    talk(ROME)
    lines = ("BEGIN:VCALENDAR", "BEGIN:VEVENT", "SUMMARY:Flight AZ203 LHR to FCO", "DTSTART:20260616T060000Z")
    (tmp_path / "a.ics").write_text("\r\n".join((*lines, "DTEND:20260616T083000Z", "END:VEVENT", "END:VCALENDAR")))
    for _ in range(2):
        assert main(["--offline", "--lang", "en", "trips", "import", str(tmp_path / "a.ics")]) == 0
    capsys.readouterr()
    main(["--offline", "trips", "show", "--json"])
    shown = json.loads(capsys.readouterr().out)
    assert [one["end"] for one in shown["bookings"]] == ["2026-06-16T10:30:00+02:00"]
    assert shown["plan"][0]["stops"][0]["start"] >= "12:00" and talk("undo")["bookings"] == []


@pytest.mark.parametrize(("party", "latest"), [("with my 4-year-old", "18:30"), ("with my parents, both 75", "20:30")])
def test_the_young_and_the_old_end_early_and_have_dinner(talk, party, latest):
    output = talk(f"{ROME} {party}")
    assert max(day["stops"][-1]["end"] for day in output["plan"]) <= latest and output["reply"].count("Dinner") == 3


def test_one_ticket_means_one_day_and_adults_get_no_zoo(talk):
    days = [{stop["name"] for stop in day["stops"]} for day in talk(ROME)["plan"]]
    assert any({"Colosseum", "Roman Forum and Palatine Hill"} <= day for day in days)
    assert not any("Bioparco" in name for day in days for name in day)
