"""One traveller's memory: the profile with its versions, and the parts that share its database."""

import os
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from travel_agent.common.files import read_text, write_atomically
from travel_agent.common.json_text import parse_json
from travel_agent.common.preferences import Preferences
from travel_agent.common.texts import Lang, Message, RefusalError
from travel_agent.memory.activity import LISTS, RECENT_ITEMS, Activity, History, Learned
from travel_agent.memory.backups import Files
from travel_agent.memory.conversations import Conversations
from travel_agent.memory.copy_keeper import CopyKeeper
from travel_agent.memory.database_file import DatabaseFile
from travel_agent.memory.documents import Documents
from travel_agent.memory.folders import DEFAULT_PROFILE, label_folder
from travel_agent.memory.ledger import Ledger, Slots
from travel_agent.memory.merging import apply_edits, edits_between, replace_sections
from travel_agent.memory.preference_file import (
    MAX_BYTES,
    Contents,
    check_format,
    format_document,
    read_document,
    write_document,
)
from travel_agent.memory.profile import Edit, Entry, Origin, Profile, Version
from travel_agent.memory.readable_copy import Found
from travel_agent.memory.schema import TABLE_GROUPS
from travel_agent.memory.values import check_edits, clip_quote

_CLOCK_SLACK_SECONDS = 3600


class Memory:
    """Any thread may call, and several processes may share the files. A `RefusalError` means that nothing changed."""

    def __init__(
        self, file_path: Path | str, *, lang: Lang = "zh", home_currency: str = "CNY", name: str = DEFAULT_PROFILE
    ) -> None:
        self.file_path = Path(file_path).absolute()
        self.lang = lang
        self.home_currency = home_currency
        self.name = name
        if os.path.isdir(self.file_path):  # noqa: PTH112 (never raises)
            raise RefusalError("files.is_folder", path=self.file_path)
        self._notices: dict[str, Message] = {}
        self._clock_noticed = False
        self._db = DatabaseFile(Files(self.file_path), self._notify)
        self._ledger = Ledger(self._db)
        self.activity = Activity(self._db)
        self.conversations = Conversations(self._db)
        self.documents = Documents(self._db, self._notify)
        self._keeper = CopyKeeper(self._db, lambda: self._render(RECENT_ITEMS), self._take_in, self._notify)
        self._db.around_write = self._keeper.sync
        try:
            self._db.changed_elsewhere()
            label_folder(self.file_path, name)
            self._keeper.look()
        except BaseException:
            self._db.close()
            raise

    def profile(self) -> Profile:
        self._keeper.look()
        return self._db.read(self._ledger.profile)

    def withheld(self) -> tuple[Entry, ...]:
        return self._db.read(self._ledger.withheld)

    def guarded_profile(self) -> Profile:
        """With all that is withheld marked private. Whatever is sent to a service starts from this."""
        profile, slots = self.profile(), {entry.slot for entry in self.withheld()}
        if not slots:
            return profile
        return Profile(entries=tuple(one.replace(private=one.slot in slots) for one in profile.entries))

    def preferences(self) -> Preferences:
        return self.profile().preferences(home_currency=self.home_currency)

    def epoch(self) -> int:
        """Changes at every undo, rollback, reset, import and erase."""
        return self._db.state().epoch

    def versions(self, *, limit: int | None = None, before: int | None = None) -> list[Version]:
        """Newest first."""
        self._keeper.look()
        return self._db.read(lambda: self._ledger.versions(limit=limit, before=before))

    def commit(
        self, edits: Iterable[Edit], *, origin: Origin, at: datetime, quote: str = "", epoch: int | None = None
    ) -> Version | None:
        """None when nothing changed, or when `epoch` has passed. An edit with no quote of its own gets `quote`."""
        quote = clip_quote(quote)
        checked = check_edits(
            (edit.replace(quote=edit.quote or quote) for edit in edits), home_currency=self.home_currency
        )

        def commit() -> Version | None:
            if epoch is not None and epoch != self.epoch():
                return None
            return self._apply(checked, origin=origin, at=at, quote=quote)

        return self._db.write(commit) if checked else None

    def undo(self, version: int, *, at: datetime) -> Version | None:
        """Reverse that version's own changes, except those that have changed since. None when none is left."""

        def undo() -> Version | None:
            era, earlier = self._ledger.era_of(version), self._ledger.era_before(version)
            slots = self._ledger.slots_without(version)
            self._end_epoch()
            if earlier is not None and earlier != era == self._db.state().era:
                self.activity.restore(earlier)
            elif not self._ledger.differs(slots):
                return None
            return self._store(slots, action="undo", at=at, target=version)

        return self._db.write(undo)

    def rollback(self, version: int, *, at: datetime) -> Version:
        """Restore that version as a new one, with the history that a reset or import has since put away."""

        def rollback() -> Version:
            self.activity.restore(self._ledger.era_of(version))
            self._end_epoch()
            return self._store(self._ledger.slots_at(version), action="rollback", at=at, target=version)

        return self._db.write(rollback)

    def reset(self, *, at: datetime) -> Version:
        """Clear the profile, history and weights, as a version that can be undone."""

        def reset() -> Version:
            self._replace_history(Learned(), at)
            self._end_epoch()
            return self._store({}, action="reset", at=at)

        return self._db.write(reset)

    def erase(self) -> None:
        """Remove everything for good. Numbers go on counting, so that nothing old can be taken for something new."""
        with self._db.bare():
            self._db.write(self._erase)
            self._keeper.sync()
            self._db.compact()

    def document(self) -> dict[str, Any]:
        """Shaped like the preference file, with the whole history."""
        self._keeper.look()
        return self._db.read(lambda: self._render(None))

    def export_file(self, path: Path | str) -> None:
        files = self._db.files
        if os.path.realpath(path) in map(os.path.realpath, (files.database, files.lock)):
            raise RefusalError("memory.own_file", path=path)
        write_atomically(path, format_document(self.document()))

    def import_file(self, path: Path | str, *, at: datetime) -> Version:
        """Each section that the file has replaces ours, as one version."""
        document = parse_json(read_text(path, max_bytes=MAX_BYTES), path)
        check_format(document, path)
        contents = read_document(document, home_currency=self.home_currency)
        return self._db.write(lambda: self._import(contents, "imported", at, quote=clip_quote(Path(path).name)))

    def save_edited(self, before: dict[str, Any], after: Any, *, at: datetime) -> Version | None:
        """Store what differs between a `document()` and its edited self, and leave alone what others wrote since."""
        old, new = (read_document(document, home_currency=self.home_currency) for document in (before, after))
        if new.skipped:
            raise RefusalError(new.skipped[0].text_id, **new.skipped[0].values)
        base, _ = Profile().apply(old.facts, origin="edited", at=at)
        return self._db.write(lambda: self._merge(base, old.learned.history, new, at))

    def changed_elsewhere(self) -> bool:
        """Whether another process or a text editor has written since this was last asked."""
        edited = self._keeper.look()
        return self._db.changed_elsewhere() or edited

    def take_notices(self) -> list[Message]:
        with self._db.lock:
            notices, self._notices = list(self._notices.values()), {}
        return notices

    def close(self) -> None:
        self._db.close()

    def _notify(self, notice: Message) -> None:
        self._notices[repr(notice)] = notice

    def _render(self, history_limit: int | None) -> dict[str, Any]:
        return write_document(
            self._ledger.profile(),
            self.activity.learned(limit=history_limit),
            name=self.name,
            updated=self._db.state().updated,
            lang=self.lang,
            home_currency=self.home_currency,
        )

    def _apply(self, edits: list[Edit], *, origin: Origin, at: datetime, quote: str = "") -> Version | None:
        before = self._ledger.profile()
        after = apply_edits(before, edits, origin=origin, at=at)
        if after.entries == before.entries:
            return None
        return self._store(self._ledger.slots_of(after), action=origin, at=at, quote=quote)

    def _store(self, slots: Slots, *, action: str, at: datetime, quote: str = "", target: int | None = None) -> Version:
        last = self._ledger.last_time()
        if last and last.timestamp() - at.timestamp() > _CLOCK_SLACK_SECONDS and not self._clock_noticed:
            self._clock_noticed = True
            self._notify(Message("memory.clock_set_back", last=f"{last:%Y-%m-%d %H:%M}"))
        return self._ledger.store(slots, action=action, at=at, quote=quote, target=target)

    def _end_epoch(self) -> None:
        self._db.rows("UPDATE state SET epoch = epoch + 1")

    def _replace_history(self, learned: Learned, at: datetime) -> None:
        if self._ledger.last_time() is None and self.activity.learned(limit=1) != Learned():
            # Searches make no versions, and there must be one to roll back to.
            self._store({}, action="start", at=at)
        self.activity.replace(learned, at=at)

    def _import(self, contents: Contents, action: str, at: datetime, *, quote: str = "") -> Version:
        profile = replace_sections(self._ledger.profile(), contents, at=at)
        if "history" in contents.sections:
            self._replace_history(contents.learned, at)
        self._end_epoch()
        version = self._store(self._ledger.slots_of(profile), action=action, at=at, quote=quote)
        for notice in contents.skipped:
            self._notify(notice)
        return version

    def _merge(self, base: Profile, history: History, contents: Contents, at: datetime) -> Version | None:
        if "history" in contents.sections:
            self.activity.amend(history, contents.learned.history, at=at)
        return self._apply(edits_between(base, contents), origin="edited", at=at)

    def _take_in(self, found: Found, at: datetime) -> None:
        contents = read_document(found.document, home_currency=self.home_currency)
        state, stamp = self._db.state(), found.stamp
        if stamp and (stamp.revision > state.revision if stamp.database == state.id else state.revision == 0):
            self._recover(contents, stamp.version, stamp.revision, at)
            return
        if stamp is None and state.revision == 0:
            self._import(contents, "imported", at, quote=clip_quote(self.file_path.name))
            return
        base, history = self._ledger.profile(), self.activity.history()
        if not found.history_edited and stamp and stamp.database == state.id:
            contents.sections.discard("history")
        if stamp and stamp.database == state.id and stamp.revision < state.revision:
            # It was open in an editor while we wrote: what it lacks is newer, not deleted.
            base, listed = self._ledger.profile_at(stamp.version), set(contents.learned.history.items())
            history = History(
                *(tuple(name for name in getattr(history, key) if (key, name) in listed) for key in LISTS)
            )
        self._merge(base, history, contents, at)
        for notice in contents.skipped:
            self._notify(notice)

    def _recover(self, contents: Contents, version: int, revision: int, at: datetime) -> None:
        """The copy is newer than the database, which came from a backup or from nothing."""
        self._db.rows("UPDATE state SET version = max(version, ?), revision = ?", version, revision)
        history, held = contents.learned.history, self.activity.learned()
        if any(len(getattr(history, key)) >= RECENT_ITEMS for key in LISTS):
            # The copy shows only the latest names; the backup has those before them.
            older = History(*((*getattr(held.history, key), *getattr(history, key)) for key in LISTS))
            contents.learned = Learned(older, held.places | contents.learned.places, contents.learned.weights)
        self._import(contents, "recovered", at)
        self._notify(Message("memory.recovered_from_copy"))

    def _erase(self) -> None:
        # Files first: if this is cut short, no backup is left to bring anything back.
        self._db.files.remove_old_data()
        self.file_path.unlink(missing_ok=True)
        for table in (table for group in TABLE_GROUPS for table in group if table != "state"):
            self._db.rows(f"DELETE FROM {table}")
        self._db.rows(
            """UPDATE state SET version = version + 1, revision = revision + 1, epoch = epoch + 1, era = 0,
               updated = ?, backed_up_at = 0""",
            datetime.now().astimezone().isoformat(),
        )
