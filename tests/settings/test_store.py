import threading

import pytest

from tests.support.keyrings import system_keyring
from travel_agent.common.texts import RefusalError, say
from travel_agent.settings.cleaning import clean_address, clean_key
from travel_agent.settings.language import saved_language
from travel_agent.settings.providers import PROVIDERS, default_limits
from travel_agent.settings.store import SettingsStore
from travel_agent.settings.values import Keys, Origins, Settings
from travel_agent.settings.variables import SERVICES

HERE = Settings(base_url="http://127.0.0.1:1/v1", model="small")
THERE = HERE.replace(base_url="http://127.0.0.1:2/v1")


@pytest.fixture
def backend():
    with system_keyring() as backend:
        yield backend


@pytest.fixture
def store(data_dir):
    store = SettingsStore(data_dir)
    store.save(HERE)
    return store


def notices(store):
    return [notice.text_id for notice in store.take_notices()]


def test_reading_makes_no_file(data_dir):
    assert SettingsStore(data_dir).load() == Settings()
    assert not data_dir.exists()


def test_overrides_apply_and_are_never_saved(store, data_dir, monkeypatch):
    monkeypatch.setenv("TRAVEL_AGENT_MODEL", "big")
    monkeypatch.setenv("TRAVEL_AGENT_WTTR_URL", "http://127.0.0.1:3/")
    store = SettingsStore(data_dir, offline=True, language="zh")
    settings = store.load()
    assert (settings.model, settings.origins.wttr) == ("big", "http://127.0.0.1:3")
    assert (settings.offline, settings.language) == (True, "zh")
    assert store.overridden()["offline"] == "--offline"
    store.save(settings.replace(temperature_unit="F"))
    assert store.saved() == HERE.replace(temperature_unit="F")


def test_a_bad_mirror_address_is_refused_by_name(store, monkeypatch):
    monkeypatch.setenv("TRAVEL_AGENT_AMAP_URL", "not an address")
    with pytest.raises(RefusalError, match="TRAVEL_AGENT_AMAP_URL"):
        store.load()


def test_every_service_has_its_variable():
    assert tuple(Origins.model_fields) == SERVICES


def test_the_saved_language_is_read_without_the_store(store, data_dir):
    assert saved_language(data_dir) is None
    store.save(Settings(language="zh"))
    assert saved_language(data_dir) == "zh"
    for damage in ("{", "[]", '{"settings": 3}', '{"settings": {"language": ["zh"]}}'):
        store.path.write_text(damage)
        assert saved_language(data_dir) is None


def test_a_bad_value_changes_nothing(store):
    with pytest.raises(RefusalError, match="prompt_tokens"):
        store.save(THERE.replace(prompt_tokens=1))
    assert store.saved() == HERE


@pytest.mark.parametrize("damage", [b"", b'{"settings": {"mod', b"[]", b"\0\1\2", b'{"settings": {"offline": 7}}'])
def test_a_damaged_file_is_set_aside(store, data_dir, damage):
    store.path.write_bytes(damage)
    assert store.load() == Settings()
    assert (data_dir / "settings.damaged-1.json").read_bytes() == damage
    assert (notices(store), notices(store)) == (["settings.damaged"], [])


def test_a_file_from_a_newer_release_is_left_alone(store):
    store.path.write_text('{"format": 2, "settings": 5}')
    assert store.load() == Settings()
    assert "newer release" in store.take_notices()[0].render("en")
    with pytest.raises(RefusalError, match="newer release"):
        store.save(HERE)
    assert store.path.read_text() == '{"format": 2, "settings": 5}'


def test_keys_go_to_the_keyring_and_can_be_removed(store, data_dir, backend):
    assert store.load_keys() == Keys()
    assert backend.reads == 0
    assert store.save_keys(Keys(model=' "Bearer sk-one"\n', amap="map-key"))
    assert "sk-one" not in store.path.read_text()
    later = SettingsStore(data_dir)
    assert later.load_keys() == Keys(model="sk-one", amap="map-key")
    assert later.key_places() == {"model": "keyring", "tavily": "nowhere", "amap": "keyring", "tianditu": "nowhere"}
    later.save_keys(Keys(amap="map-key"))
    assert list(backend.secrets.values()) == ["map-key"]
    assert SettingsStore(data_dir).load_keys() == Keys(amap="map-key")


@pytest.mark.parametrize("priority", [5, 0.5])
def test_a_key_stays_with_its_address(store, backend, monkeypatch, priority):
    backend.priority = priority
    store.save_keys(Keys(model="one", tavily="web"))
    store.save(THERE)
    assert store.load_keys() == Keys(tavily="web")
    store.save(HERE)
    assert store.load_keys().model == "one"
    monkeypatch.setenv("OPENAI_BASE_URL", THERE.base_url)
    monkeypatch.setenv("TRAVEL_AGENT_TAVILY_URL", "http://127.0.0.1:3")
    assert store.load_keys() == Keys()
    assert bool(backend.secrets) == (priority >= 1)  # A plain-text keyring counts as none.


def test_without_a_keyring_keys_last_for_the_run(store, data_dir):
    assert not store.save_keys(Keys(model="one"))
    assert (store.load_keys().model, store.key_places()["model"]) == ("one", "this_run")
    assert SettingsStore(data_dir).load_keys() == Keys()


def test_keys_from_the_environment_win_and_are_not_saved(store, backend, monkeypatch):
    store.save_keys(Keys(model="saved"))
    monkeypatch.setenv("OPENAI_API_KEY", "outside\n")
    monkeypatch.setenv("AMAP_API_KEY", "我的密钥")
    assert store.load_keys() == Keys(model="outside")
    assert notices(store) == ["settings.bad_variable"]
    store.save_keys(store.load_keys())
    assert list(backend.secrets.values()) == ["saved"]


def test_a_hung_keyring_holds_nobody_up_and_loses_no_key(store, data_dir, backend, monkeypatch):
    store.save_keys(Keys(model="one"))
    monkeypatch.setattr("travel_agent.settings.vault.WAIT_SECONDS", 0.05)
    backend.unlocked.clear()
    later = SettingsStore(data_dir)
    assert later.load_keys() == Keys()
    assert notices(later) == ["settings.keyring_unread"]
    assert not later.save_keys(Keys(tavily="web"))
    backend.unlocked.set()
    for thread in threading.enumerate():
        if thread.name == "keyring":
            thread.join()
    assert later.load_keys() == Keys(model="one", tavily="web")


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" HTTPS://API.example/v1/chat/completions/ ", "https://api.example/v1"),
        ("localhost：11434/v1/", "http://localhost:11434/v1"),
        ("api.example/v1", "https://api.example/v1"),
        ("http://[::1]:80", "http://[::1]:80"),
    ],
)
def test_addresses_are_cleaned(typed, address):
    assert clean_address(typed) == address


@pytest.mark.parametrize(
    "typed", ["", "ftp://a", "http://me:secret@a", "http://a:99999", "http://a/?key=secret", "a..b"]
)
def test_bad_addresses_are_refused_unquoted(typed):
    with pytest.raises(RefusalError) as raised:
        clean_address(typed)
    assert "secret" not in str(raised.value)


def test_a_key_with_a_space_is_refused():
    with pytest.raises(RefusalError, match="no spaces"):
        clean_key("sk one")


def test_presets_are_clean_and_labelled():
    for provider in PROVIDERS:
        assert say("zh", f"settings.provider_{provider.id}")
        assert not provider.address or clean_address(provider.address) == provider.address
    assert default_limits("http://192.168.1.5:8080/v1").prompt_tokens == 4096


@pytest.mark.parametrize(("value", "lang"), [("zh_TW.UTF-8", "zh"), ("de_DE", "en")])
def test_the_system_language(store, monkeypatch, value, lang):
    for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", value)
    assert store.system_language() == lang
