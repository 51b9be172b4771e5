"""Refuses a ledger that has lost keys or revocations, as an older copy of it has.

An older ledger is still valid, so it is compared with its git history and with the last site.
"""

import re
from pathlib import Path

from lessonpress.model.problems import Failed, Problem
from lessonpress.paywall.files import LEDGER
from lessonpress.paywall.published import Published, read_published
from lessonpress.paywall.secret import Vault
from lessonpress.stages.load.git import git
lazy from lessonpress.paywall.entries import are_ours, open_licences
lazy from lessonpress.paywall.licence import licence_id


def compare_with_history(root: Path, vault: Vault) -> None:
    ledger, is_id = vault.ledger, re.compile("[0-9a-f]{32}").fullmatch
    lost: dict[str, tuple[str, str]] = {}  # the commit and sealed licence, by id
    unrevoked: dict[str, str] = {}  # the commit, by id
    # Only this commit's ancestors: keys on a branch that is not merged yet are not lost.
    options = "--full-history", "-p", "-U0", "--no-color", "--no-ext-diff", "--text"
    log = git(root, "log", "--format=commit %h", *options, "--", LEDGER) or ""
    for line in log.splitlines():
        match line.split():
            case ["commit", name]:
                commit = name
            case ["+key", key_id, _, _, sealed] if is_id(key_id) and key_id not in ledger.keys:
                lost.setdefault(key_id, (commit, sealed))
            case ["+revoke", key_id] if key_id not in ledger.revoked:
                unrevoked.setdefault(key_id, commit)
    # The history may also hold a ledger that was given up, with another secret.
    ours = are_ours(vault, {key_id: sealed for key_id, (_, sealed) in lost.items()})
    revived = [commit for key_id, commit in unrevoked.items() if key_id in ledger.keys]
    if commits := [lost[key_id][0] for key_id in ours] + revived:
        hint = (
            f"add what `git show {commits[0]}:./{LEDGER}` prints to the end of this file; "
            "repeated lines do no harm"
        )
        raise _refusal("its history in git", len(ours), len(revived), hint)


def compare_with_site(root: Path, vault: Vault | None, slots: Path) -> None:
    published = read_published(slots)
    if not published:
        return
    shown = (slots.relative_to(root) if slots.is_relative_to(root) else slots).as_posix()
    give_up = "only if no buyer holds these keys, run `lessonpress build --forget-keys` once"
    recover = "`lessonpress keys import` each key file and revoke the refunded keys again"
    if vault:
        live, known = _ids(vault, published)
        lost, revived = len(published.live - known), len(published.revoked & live)
        if lost or revived:
            hint = f"restore the newest {LEDGER} or merge the branch that has it; or {recover}"
            raise _refusal(f"the last site ({shown})", lost, revived, f"{hint}; {give_up}")
    elif published.live:
        message = (
            f"the last site ({shown}) has {_keys(len(published.live))}, but the ledger and the "
            "secret are missing: buyers would be locked out"
        )
        hint = f"restore {LEDGER} from git and the secret from your backup; or {recover}"
        raise Failed(Problem(LEDGER, 1, message, f"{hint}; {give_up}"))


def _ids(vault: Vault, published: Published) -> tuple[set[str], set[str]]:
    """The ledger's live keys, and all of them, by the ids that they had in that site."""
    ledger = vault.ledger
    if ledger.site == published.site:
        return ledger.keys.keys() - ledger.revoked.keys(), set(ledger.keys)
    # A ledger that was started again, from the key files, gives the same keys new ids.
    ids = {own: licence_id(published.site, key).hex() for own, key in open_licences(vault).items()}
    return {ids[own] for own in ids.keys() - ledger.revoked.keys()}, set(ids.values())


def _refusal(evidence: str, lost: int, revived: int, hint: str) -> Failed:
    harms = [f"the buyers of {_keys(lost)} would be locked out"] if lost else []
    harms += [f"{_keys(revived)} that you revoked would work again"] if revived else []
    message = f"this ledger is behind {evidence}: {', and '.join(harms)}"
    return Failed(Problem(LEDGER, 1, message, hint))


def _keys(number: int) -> str:
    return f"{number:,} key{'' if number == 1 else 's'}"
