"""Secrets typed into any field are masked like those in a message. The window calls these in the engine thread."""

from travel_agent.common.texts import Lang, join_words, say
from travel_agent.language.secrets import Secret, mask_secrets
from travel_agent.memory.profile import PERSON, Edit, Profile


def mask_text(text: str, lang: Lang) -> tuple[str, str]:
    """The text, and what to tell the user, if anything."""
    masked, kinds = mask_secrets(text)
    return masked, _notice(kinds, lang)


def mask_edits(edits: list[Edit], profile: Profile, lang: Lang) -> tuple[list[Edit], str]:
    """Words that `profile` already holds are left alone, or their entry could not be found to change or delete."""
    held = {words for entry in profile.entries for words in (entry.owner, entry.value) if isinstance(words, str)}
    kinds: list[Secret] = []

    def mask(words: object) -> object:
        if not isinstance(words, str) or words in held:
            return words
        masked, found = mask_secrets(words)
        kinds.extend(found)
        return masked

    def mask_value(edit: Edit) -> object:
        return {**edit.value, "name": mask(edit.value["name"])} if edit.key == PERSON else mask(edit.value)

    masked = [edit if edit.remove else edit.replace(owner=mask(edit.owner), value=mask_value(edit)) for edit in edits]
    return masked, _notice(kinds, lang)


def _notice(kinds: list[Secret], lang: Lang) -> str:
    names = join_words(lang, (say(lang, f"agent.secret_{kind}") for kind in dict.fromkeys(kinds)))
    return names and say(lang, "memory.masked", kinds=names)
