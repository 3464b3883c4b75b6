import ast
from pathlib import Path

from travel_agent import readers
from travel_agent.common.folding import fold_text
from travel_agent.common.preferences import CHOICES, label
from travel_agent.common.texts import LANGS
from travel_agent.language.lexicon import lexicon

FROM_NAMES = {"city", "place", "person", "place_ids", "own_place", "region"}


def tags_of(lang):
    return {tag for _, tag, _ in lexicon(lang).words()} | {kind for kind, _ in lexicon(lang).patterns}


def test_every_tag_that_the_reader_asks_for_is_in_a_word_list():
    asked = set()
    for path in Path(readers.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("has", "only", "follows", "precedes"):
                texts = [*node.args, *(keyword.value for keyword in node.keywords)]
                asked.update(tag for text in texts if isinstance(text, ast.Constant) for tag in text.value.split())
    assert len(asked) > 80
    assert asked - FROM_NAMES - tags_of("zh") - tags_of("en") == set()


def test_each_language_has_words_for_every_value_and_a_label_for_every_role():
    for lang in LANGS:
        found = {(tag, value) for _, tag, value in lexicon(lang).words()}
        for key, tag in {"attraction_types": "category", "special_requirements": "need"}.items():
            assert {value for name, value in found if name == tag} == set(CHOICES[key])
        for key in ("transport_mode", "activity_level", "preferred_time"):
            assert {value for name, value in found if name == key} == set(CHOICES[key])
        assert [role for tag, role in found if tag == "role" and label("zh", role) == role] == []


def test_values_that_patterns_use_are_written_folded():
    phrases = [phrase for lang in LANGS for table in lexicon(lang).values.values() for phrase in table]
    assert [phrase for phrase in phrases if fold_text(phrase) != phrase] == []
