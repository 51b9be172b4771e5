"""The build's last step for paid files.

Jobs are cache keys, so they hold only a stamp of the secret; the steps hold the secret itself.
`publish` is imported when there is work to do: a rebuild usually has none.
"""

from collections.abc import Sequence

from lessonpress.cache.blobs import BlobStore
from lessonpress.cache.memo import Memo
from lessonpress.model.outputs import SEALED, Output
from lessonpress.paywall.secret import Vault
lazy from lessonpress.paywall.publish import ContentKey, make_slots

SLOTS = f"{SEALED}slots.bin"


def seal_outputs(vault: Vault, paid: Sequence[Output], memo: Memo) -> list[Output]:
    """Every file under `pro/`, the slots first."""

    def write_slots(_stamp: str, blobs: BlobStore) -> tuple[Output, dict[str, str]]:
        data, holders = make_slots(vault)
        return Output(SLOTS, blobs.put(data)), holders

    stamp = vault.stamp
    slots, holders = memo.call(write_slots, stamp, tuple[Output, dict[str, str]])
    sealer = _FileSealer(vault.ledger.site, vault.secret, holders)
    return [slots, *memo.map(sealer.seal, [(stamp, output) for output in paid], Output)]


class _FileSealer:
    """Small enough to send to workers, unlike the ledger."""

    def __init__(self, site: bytes, secret: bytes, holders: dict[str, str]) -> None:
        self._site, self._secret, self._holders = site, secret, holders

    def seal(self, job: tuple[str, Output], blobs: BlobStore) -> Output:
        _, output = job
        key = ContentKey(self._site, self._secret, output.product, self._holders[output.product])
        path, data = key.seal_file(output.path, blobs.get(output.blob))
        return Output(path, blobs.put(data))
