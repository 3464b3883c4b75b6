"""Setting a model up from the first-run card."""

import pytest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from tests.support.loopback import Reply
from tests.support.model_server import FakeModel, error
from tests.ui.looking import find_button, shown_text
from travel_agent.llm import probe
from travel_agent.settings import providers
from travel_agent.settings.providers import Provider
from travel_agent.settings.store import SettingsStore
from travel_agent.settings.values import Settings


@pytest.fixture
def local_server(serve, monkeypatch):
    """Stands where llama.cpp would, with one chat model."""
    model = FakeModel(serve, lambda body: "Pack light." if body["model"] == "small" else error(404, "No such model"))
    listing = Reply({"data": [{"id": "all-minilm"}, {"id": "small"}]})
    server = serve(lambda request: listing if request.path == "/v1/models" else model.respond(request))
    server.address = f"{server.url}/v1"
    monkeypatch.setattr(probe, "local_providers", lambda: [Provider("llama_cpp", server.address)])
    return server


def press(user, name):
    user.sees(name)
    find_button(user.window, name).click()
    return QApplication.activeModalWidget()


def save(user, dialog):
    dialog.model_page.models.hidePopup()
    dialog.buttons.button(QDialogButtonBox.StandardButton.Save).click()
    user.wait(lambda: QApplication.activeModalWidget() is None)


def test_a_model_on_this_computer_is_looked_for_only_when_asked(start, local_server):
    user = start()
    user.sees("Add a language model?")
    assert local_server.requests == []
    dialog = press(user, "Find one on this computer")
    user.wait(lambda: "Found llama.cpp" in dialog.status.text())
    assert dialog.model_page.model.text() == "small"
    save(user, dialog)
    user.wait(lambda: "Add a language model?" not in shown_text(user.window))
    assert user.ask("What should I pack?").answer.author == "model"


def test_when_none_answers_it_says_what_to_start(start, serve, monkeypatch):
    other = serve(lambda _: Reply("Not found", status=404))
    monkeypatch.setattr(probe, "local_providers", lambda: [Provider("ollama", other.url)])
    user = start()
    dialog = press(user, "Find one on this computer")
    user.wait(lambda: "Start Ollama" in dialog.status.text())
    dialog.reject()


def test_a_provider_comes_with_the_page_of_its_keys(start):
    dialog = press(start(), "Use a provider")
    assert dialog.model_page.key_link.isVisible() and dialog.model_page.key_link.toolTip() == providers.OPENAI.key_page
    dialog.reject()


def test_no_model_is_an_answer_that_lasts(start):
    user = start()
    press(user, "No model")
    user.quit()
    user = start()
    user.stored(lambda _: None)
    assert "Add a language model?" not in shown_text(user.window)


def test_a_model_that_the_server_lacks_opens_its_list(start, local_server, data_dir):
    SettingsStore(data_dir).save(Settings(base_url=local_server.address, model="retired"))
    user = start()
    user.ask("What should I pack?")
    user.wait(QApplication.activeModalWidget)
    dialog = QApplication.activeModalWidget()
    user.wait(lambda: "has no model “retired”" in dialog.status.text())
    dialog.model_page.models.setCurrentIndex(0)
    save(user, dialog)
    assert SettingsStore(data_dir).load().model == "small"
