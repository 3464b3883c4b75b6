import json

import pytest

from travel_agent.common.texts import RefusalError
from travel_agent.places.cities import city_named
from travel_agent.places.list_import import import_places, read_list
from travel_agent.places.own_places import OwnPlaces

TABLE = "名称,类型,门票\n云栖茶园,自然风光,免费\n木雕小馆,博物馆,¥60\n"
RECORDS = [{"name": "云栖茶园", "type": "nature", "price": 0}, {"name": "木雕小馆", "type": "museum", "price": "60"}]
BY_NAME = {record["name"]: {"type": record["type"], "price": record["price"]} for record in RECORDS}
FORMS = {
    "plain": TABLE,
    "gb18030": TABLE.replace("\n", "\r\n").encode("gb18030"),
    "utf-16 tabs": TABLE.replace(",", "\t").encode("utf-16"),
    "excel": "\ufeffsep=;\n" + TABLE.replace(",", ";"),
    "full-width commas": TABLE.replace(",", "，"),
    "title and gaps": "景点\n我的清单, 2026\n\n,,\n" + TABLE.replace("\n", "\n,,\n\n"),
    "repeated header": TABLE.replace("木雕", "名称,类型,门票\n木雕"),
    "english": ' PRICE (CNY) , Place_Name ,Category\n free , "云栖茶园" ,Nature\n="60.00",木雕小馆,MUSEUM',
    "markdown": "|名称|类型|门票|\n|---|---|---|\n|云栖茶园|自然风光|0|\n|木雕小馆|博物馆|60元|",
    "json": json.dumps(RECORDS),
    "json wrapped": json.dumps({"title": "Mine", "tags": ["a"], "data": {"places": RECORDS}}),
    "json pairs": json.dumps(list(BY_NAME.items())),
    "json by name": json.dumps(BY_NAME),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json table": json.dumps([line.split(",") for line in TABLE.split()]),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "list.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def places_of(report):
    return [place for places in report.places.values() for place in places]


def homes_of(report):
    return {city.name("en"): [place.name("en") for place in places] for city, places in report.places.items()}


@pytest.mark.parametrize("form", FORMS)
def test_a_list_reads_the_same_however_it_was_saved(saved, form):
    report = read_list(saved(FORMS[form]), city="hangzhou")
    assert [(place.name_zh, place.categories, place.price, place.currency) for place in places_of(report)] == [
        ("云栖茶园", ("nature",), 0, "CNY"),
        ("木雕小馆", ("museum",), 60, "CNY"),
    ]
    assert report.details("en") == []


@pytest.mark.parametrize(
    ("heading", "text", "field", "value"),
    [
        ("price", "12,50 €", "price", 12.5),
        ("price", "1 200", "price", 1200),
        ("price", "?", "price", None),
        ("price", "1.28E+03", "price", 1280),
        ("简介", "<b>Tea</b> &amp; cake", "why_en", "Tea & cake"),
        ("price_usd", "5", "currency", "USD"),
        ("Price (student)", "5", "price", None),
        ("儿童票", "30", "child_price", 30),
        ("开放时间", "9:00-17:00", "hours", "09:00-17:00"),
        ("游玩时间", "1小时 - 2小时", "visit_minutes", 90),
        ("duration", "1h 30m", "visit_minutes", 90),
        ("duration", "2-3 hours", "visit_minutes", 150),
        ("visit_minutes", "5", "visit_minutes", 5),
        ("游玩时间", "3天", "visit_minutes", 480),
        ("经纬度", "120.15,30.25", "latitude", 30.25),
        ("location", "30°15'N 120°9'E", "longitude", 120.15),
        ("location", "3.025E+01, 1.2015E+02", "longitude", 120.15),
        ("location", "5 Lake Road", "address", "5 Lake Road"),
        ("是否室内", "室外", "indoor", False),
        ("Wheelchair accessible?", "TRUE", "wheelchair", True),
        ("强度", "轻松", "effort", "easy"),
        ("官网", "www.example.org", "website", "https://www.example.org"),
        ("英文名", "Tea\x1b\u200b Farm", "name_en", "Tea Farm"),
    ],
)
def test_values(saved, heading, text, field, value):
    report = read_list(saved(json.dumps([{"名称": "云栖", heading: text}])), city="杭州")
    assert getattr(places_of(report)[0], field) == value
    assert not report.notes


@pytest.mark.parametrize(
    ("heading", "text", "field"),
    [
        ("price", "-5", "price"),
        ("price", "1.234", "price"),
        ("price", "ask at the door", "price"),
        ("url", "file:///notes.txt", "website"),
        ("wheelchair", "partly", "wheelchair"),
        ("lat", "300", "latitude"),
    ],
)
def test_an_unclear_value_is_unknown_and_reported(saved, heading, text, field):
    report = read_list(saved(f"name,{heading}\nTea Farm,{text}"), city="Hangzhou")
    assert getattr(places_of(report)[0], field) is None
    assert f"line 2 (Tea Farm), but its {heading} “{text}”" in report.details("en")[0]


def test_a_closing_day_joins_the_hours(saved):
    (place,) = places_of(read_list(saved("名称,开放时间,闭馆日\n木雕小馆,9:00-17:00,周一"), city="杭州"))
    assert "Mo off" in place.hours or "Tu-Su" in place.hours


def test_each_skipped_row_is_reported_with_its_line_and_reason(saved):
    rows = [
        "name,price,lat,lon",
        "Tea Farm,5,,",
        ",5,,",
        "tea farm,6,,",
        "Far,5,39.9,116.4",
        "A,B,5,30,120",
        "Total,21",
    ]
    report = read_list(saved("\n".join([*rows, "x" * 201])), city="Hangzhou")
    assert report.summary("en") == "Places imported: 1 in Hangzhou. Rows skipped: 6."
    reasons = ["no name", "repeats line 2", "km from the city", "5 cells", "a total", "longer than 200"]
    for number, (line, reason) in enumerate(zip(report.details("en"), reasons, strict=True), 3):
        assert line.startswith(f"Skipped line {number}")
        assert reason in line
    assert report.details("zh")[0] == "已跳过第 3 行：没有名称。"


def test_a_stray_quote_does_not_swallow_rows_unnoticed(saved):
    report = read_list(saved('name,price\n"One,1\nTwo,2\nThree",3\nFour,4'), city="Rome")
    assert homes_of(report) == {"Rome": ["Four"]}
    assert "stray quotation mark" in report.details("en")[0]


def feature(name, east, north):
    return {"properties": {"name": name}, "geometry": {"type": "Point", "coordinates": [east, north]}}


@pytest.mark.parametrize(
    ("content", "homes"),
    [
        ("name,city\nA,杭州市\nB,HANGZHOU\nC,Ely\nD,ELY", {"Hangzhou": ["A", "B"], "Ely": ["C", "D"]}),
        ('{"city": "Rome", "places": [{"name": "A"}, "B"]}', {"Rome": ["A", "B"]}),
        ('{"Rome": ["A"], "Ely": [{"name": "B"}]}', {"Rome": ["A"], "Ely": ["B"]}),
        ('[{"city": "Rome", "sights": [{"name": "A"}]}]', {"Rome": ["A"]}),
        ("名称,地址\nA,浙江省杭州市西湖区\nB,苏州市姑苏区", {"Hangzhou": ["A"], "Suzhou": ["B"]}),
        ('name,address\nA,"1 Rue Haute, 75001 Paris, France"', {"Paris": ["A"]}),
        ('[{"name": "A", "location": {"lat": 41.89, "lng": 12.49}}]', {"Rome": ["A"]}),
        (json.dumps({"features": [feature("A", 12.49, 41.89)]}), {"Rome": ["A"]}),
    ],
)
def test_the_city_comes_from_the_list(saved, content, homes):
    assert homes_of(read_list(saved(content))) == homes


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "holds no places"),
        ("name,price\n", "holds no places"),
        ("Tea Farm,5\nOld Mill,6", "no header row"),
        ("name,price,Price\nA,1,2", "appears twice"),
        ('name,price\nA,1\n"B,2', "line 3 is never closed"),
        ('[{"name": "A"},\n{"name": "B', "line 2"),
        ("[" * 100_000, "nested too deeply"),
        ("[[], 5]", "neither an object nor a name"),
        (b"PK\x03\x04\0\0", "Unpack it"),
        ("name\n" + "A\n" * 20_001, "more than 20,000"),
        (TABLE, "which city"),
        ("名称,地址\nA,南京东路1号", "which city"),
        ('name,address\nA,"1 Main St, Cambridge, MA"', "which city"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_refusal_names_its_cause_and_stores_nothing(saved, data_dir, content, words):
    with pytest.raises(RefusalError, match=words):
        import_places(saved(content), data_dir)
    assert not data_dir.exists()


@pytest.mark.parametrize(
    ("city", "prices", "currency", "note"),
    [
        ("Ely", ("£4", "5"), "GBP", "read as GBP"),
        ("小竹镇", ("¥4", "5"), "CNY", "read as CNY"),
        ("Ely", "45", None, "no currency"),
    ],
)
def test_the_currency_of_a_city_outside_the_table(saved, city, prices, currency, note):
    report = read_list(saved("name,price\nA,{}\nB,{}".format(*prices)), city=city)
    assert [(place.price, place.currency) for place in places_of(report)] == [(4, currency), (5, currency)]
    assert note in report.details("en")[0]


def test_importing_again_updates(saved, data_dir):
    steps = []
    import_places(saved(TABLE), data_dir, city="杭州", on_progress=lambda *step: steps.append(step))
    import_places(saved(TABLE.replace("60", "80")), data_dir, city="Hangzhou")
    assert [place.price for place in OwnPlaces(data_dir).places(city_named("杭州"))] == [0, 80]
    assert steps == [(0, 2)]


@pytest.mark.parametrize(
    ("name", "city", "count", "free", "unknown"),
    [("crosswoz_beijing.zh.json", "Beijing", 465, 194, 29), ("multiwoz_cambridge.en.json", "Cambridge", 79, 42, 23)],
)
def test_public_lists(shared, name, city, count, free, unknown):
    report = read_list(shared / "samples" / name)
    prices = [place.price for place in report.places[city_named(city)]]
    assert (len(prices), prices.count(0), prices.count(None)) == (count, free, unknown)
