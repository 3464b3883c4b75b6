"""No request to any service holds a private word, whatever is done to the memory."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.loopback import Server
from tests.support.model_server import FakeModel
from tests.support.services import tavily
from tests.support.talk import NOW, Talk
from travel_agent.settings.values import Keys, Origins

SECRETS = [
    "I have epilepsy, keep that private",
    "我有癫痫，别发给模型",
    "Don't send this to the model: I have epilepsy",
]
SAID = ["undo", "redo", "forget that", "What do you know about me?", "What should I see in Paris tomorrow?"]
SAID += ["Is a rail pass worth it?", "I love parks", "Plan 2 days in Rome", "forget {word}", "none of these"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(SECRETS),
    st.lists(st.sampled_from([*SAID, "roll back", "import", "new chat"]), min_size=4, max_size=9),
)
def test_no_private_word_is_sent(secret, steps):
    servers = []

    def serve(respond):
        servers.append(Server(respond))
        return servers[-1]

    model, search = FakeModel(serve, lambda _: "Fine."), serve(tavily())
    with TemporaryDirectory() as folder:
        talk = Talk(Path(folder), model.settings().replace(origins=Origins(tavily=search.url)), Keys(tavily="key"))
        try:
            assert talk(secret)["remembered"]
            (copy := Path(folder) / "copy.json").write_text(json.dumps(talk.memory.document()))
            version = talk.memory.versions()[0].version
            for step in [*steps, "Is a rail pass worth it?"]:
                if step == "roll back":
                    talk.memory.rollback(version, at=NOW)
                elif step == "import":
                    talk.memory.import_file(copy, at=NOW)
                else:
                    talk.new_chat() if step == "new chat" else talk(
                        step.format(word="癫痫" if "癫痫" in secret else "epilepsy")
                    )
        finally:
            talk.close()
            for server in servers:
                server.close()
    sent = json.dumps([one.json() for server in servers for one in server.requests if one.body], ensure_ascii=False)
    assert "rail pass" in sent and "epilepsy" not in sent.lower() and "癫痫" not in sent
