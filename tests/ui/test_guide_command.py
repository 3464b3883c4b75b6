import argparse
import json

import pytest
from travel_agent.ui.cli import guide

from travel_agent.common.texts import RefusalError
from travel_agent.settings.values import Settings


@pytest.fixture
def command(data_dir, capsys):
    parser = argparse.ArgumentParser()
    guide.add_parser(parser.add_subparsers())

    def run(*words):
        assert guide.run(parser.parse_args(["guide", *words]), data_dir, Settings(offline=True), "en") == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def own_list(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("name,type,price\nOld Tea Farm,nature,60元\n,museum,5\n", encoding="utf-8")
    return str(path)


def test_import_reports_and_remove_undoes_it(command, own_list):
    assert command("import", own_list, "--city", "杭州").splitlines() == [
        "Skipped line 3: it has no name.",
        "Places imported: 1 in Hangzhou. Rows skipped: 1.",
    ]
    assert command("remove", "HANGZHOU") == "Imported places removed from Hangzhou: 1.\n"
    with pytest.raises(RefusalError, match="No places were imported"):
        command("remove", "Hangzhou")


def test_list_shows_bundled_and_imported_places(command, own_list):
    bundled = json.loads(command("list", "hangzhou", "--json"))
    command("import", own_list, "--city", "Hangzhou")
    *before, card = json.loads(command("list", "杭州", "--json"))
    assert before == bundled
    assert (card["name"], card["categories"], card["price"]) == ("Old Tea Farm", ["nature"], 60)


def test_list_for_a_city_outside_the_table(command, own_list):
    with pytest.raises(RefusalError, match="No bundled or imported place"):
        command("list", "Ely")
    command("import", own_list, "--city", "Ely")
    assert command("list", "ely").startswith("Old Tea Farm · Nature")
