"""An installation's secrets, which are files in its home and never enter the database."""

import os
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from meldhall.disk import sync_folder
from meldhall.log.entry import Signer
from meldhall.refusal import Refusal

SIGNING_KEY, TOKEN_KEY, OPERATOR_TOKEN = FILES = "signing.key", "token.key", "operator.token"
SHORTEST_OPERATOR_TOKEN = 8


@dataclass(frozen=True, repr=False)
class Keys:
    signer: Signer
    token_secret: bytes
    operator_token: str

    def derive(self, purpose: str) -> bytes:
        return sha256(self.token_secret + purpose.encode()).digest()


def create_keys(home: Path) -> bool:
    """Make whichever are missing. True if any was."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    missing = [home / name for name in FILES if not (home / name).exists()]
    for path in missing:
        _write_once(path, secrets.token_hex(32) + "\n")
    return bool(missing)


def load_keys(home: Path, operator_token: str | None = None) -> Keys:
    signer, secret = load_signer(home), _key(home / TOKEN_KEY)
    token = operator_token or load_operator_token(home)
    if len(token) < SHORTEST_OPERATOR_TOKEN:
        raise Refusal("bad_setting", f"The operator's token must have at least {SHORTEST_OPERATOR_TOKEN} characters")
    return Keys(signer, secret, token)


def load_signer(home: Path) -> Signer:
    return Signer(_key(home / SIGNING_KEY))


def load_operator_token(home: Path) -> str:
    return _text(home / OPERATOR_TOKEN)


def key_texts(home: Path) -> dict[str, str]:
    """For a backup. The operator's token may be a setting instead of a file."""
    texts = {name: _key(home / name).hex() for name in (SIGNING_KEY, TOKEN_KEY)}
    return texts | ({OPERATOR_TOKEN: load_operator_token(home)} if (home / OPERATOR_TOKEN).exists() else {})


def require_no_other_keys(home: Path, texts: Mapping[str, str]) -> None:
    for name in (SIGNING_KEY, TOKEN_KEY):
        if (home / name).exists() and _text(home / name).lower() != texts.get(name):
            raise Refusal("other_keys", f"{home} has a {name} that is not the backup's. Restore into a new home")


def restore_keys(home: Path, texts: Mapping[str, str]) -> None:
    """Those that are there already stay."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in FILES:
        if name in texts and not (home / name).exists():
            _write_once(home / name, texts[name] + "\n")


def passing_keys(seed: int | None = None) -> Keys:
    """For a store that is thrown away. With a seed they, and all that is derived from them, can be predicted."""
    source = secrets.token_hex(32) if seed is None else str(seed)
    signing, token, operator = (sha256(f"{name}:{source}".encode()).digest() for name in FILES)
    return Keys(Signer(signing), token, operator.hex())


def _write_once(path: Path, text: str) -> None:
    """Mode 600, whole or not at all, and never over a key that another process has just made."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
    sync_folder(path.parent)


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        raise Refusal(
            "no_key",
            f"There is no {path.name} in {path.parent}. Copy the installation's keys there, or for a new installation "
            "run `meldhall keys create`",
        ) from None


def _key(path: Path) -> bytes:
    with suppress(ValueError):
        if len(key := bytes.fromhex(_text(path))) == 32:
            return key
    raise Refusal("bad_key", f"{path} is damaged: it should hold 64 hex digits. Restore it from a backup")
