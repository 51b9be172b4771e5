"""`lessonpress keys`: licence keys for the paid sections."""

import os
from collections import Counter
from pathlib import Path

import click

from lessonpress.cli.terminal import count
from lessonpress.paywall import manage, private
from lessonpress.paywall.entries import open_licences
from lessonpress.paywall.files import LEDGER, SECRET
from lessonpress.paywall.keylist import MOST_KEYS
from lessonpress.paywall.ledger import read_ledger
from lessonpress.paywall.licence import grouped
from lessonpress.paywall.secret import VARIABLE
from lessonpress.stages.load.root import find_root

COMMIT = f"Commit {LEDGER}, .gitattributes and .gitignore."
DEPLOY = "Build and deploy the site."
TRY = "Try one key on the deployed site."


@click.group()
def keys() -> None:
    """Make and manage licence keys for paid sections."""


@keys.command()
@click.argument("number", metavar="COUNT", type=click.IntRange(1, MOST_KEYS))
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A new file for the keys, one to a line.",
)
def new(number: int, out: Path) -> None:
    """Make COUNT keys to upload to a shop."""
    root = find_root()
    first = not (root / LEDGER).exists()
    manage.mint_keys(root, number, out)
    click.echo(f"Wrote {count(number, 'key')} to {click.format_filename(out)}, which git ignores.")
    _next(first, COMMIT, DEPLOY, TRY, f"Upload {click.format_filename(out)} to your shop.")


@keys.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_(file: Path) -> None:
    """Add keys that a shop made, from a FILE with one to a line."""
    root = find_root()
    first = not (root / LEDGER).exists()
    added, known, revoked = manage.import_keys(root, file)
    click.echo(f"Imported {count(added, 'key')}.")
    if known:
        click.echo(f"Already in the ledger: {count(known, 'key')}.")
    if revoked:
        click.echo(f"Revoked before, and still revoked: {count(revoked, 'key')}.")
    if private.is_committed(file):
        click.echo(
            f"Git already tracks {click.format_filename(file)}: use `git rm --cached` on it."
        )
    if added:
        _next(first, COMMIT, DEPLOY, TRY)


@keys.command()
@click.argument("key", nargs=-1, required=True)  # a key typed with spaces arrives in pieces
def revoke(key: tuple[str, ...]) -> None:
    """Stop KEY from opening anything published from now on."""
    if manage.revoke_key(find_root(), " ".join(key)):
        click.echo(f"Revoked. The key works until you commit {LEDGER}, build and deploy.")
    else:
        click.echo("That key was already revoked.")


@keys.command("list")
@click.option("--show", is_flag=True, help="Print every key with its batch and state.")
def list_(show: bool) -> None:
    """Count the live and revoked keys of each batch."""
    root = find_root()
    ledger = read_ledger(root)
    if ledger is None:
        click.echo("No keys yet. Make some with `lessonpress keys new 100 --out keys.txt`.")
    elif show:
        for key_id, licence in open_licences(manage.existing_vault(root)).items():
            state = "revoked" if key_id in ledger.revoked else "live"
            click.echo(f"{grouped(licence)}  {ledger.keys[key_id].batch}  {state}")
    else:
        counts = Counter((key.batch, key.id in ledger.revoked) for key in ledger.keys.values())
        click.echo(f"{'Batch':<19}{'Origin':<9}{'Live':>8}{'Revoked':>9}")
        for name, batch in ledger.batches.items():
            live, revoked = counts[name, False], counts[name, True]
            click.echo(f"{name:<19}{batch.origin:<9}{live:>8,}{revoked:>9,}")
        total, revoked = len(ledger.keys), len(ledger.revoked)
        click.echo(f"{count(total, 'key')}: {total - revoked:,} live, {revoked:,} revoked.")


@keys.command("rotate-secret")
def rotate_secret() -> None:
    """Replace a leaked secret. Buyers' keys keep working."""
    kept = manage.rotate_secret(find_root())
    click.echo(f"The new secret is in {SECRET}; {kept} keeps the old one for older branches.")
    here = ", in this shell too" if os.environ.get(VARIABLE) else ""
    _next(False, f"Update your backup, and {VARIABLE} wherever it is set{here}.", COMMIT, DEPLOY)


def _next(new_secret: bool, *steps: str) -> None:
    if new_secret:
        click.echo(
            f"Made the secret, {SECRET}, which git ignores. Back it up now:\n"
            f"every build needs it, and CI reads it from {VARIABLE}."
        )
    click.echo("\nNext, in this order:")
    for number, step in enumerate(steps, 1):
        click.echo(f"  {number}. {step}")
