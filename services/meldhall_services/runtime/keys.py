"""An installation's secrets, which are files in its home and never enter the database."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path

from meldhall.log.entry import Signer
from meldhall.stream.refusal import Refusal
from meldhall.system.disk import sync_folder

SIGNING_KEY, TOKEN_KEY, OPERATOR_TOKEN = FILES = "signing.key", "token.key", "operator.token"
IRREPLACEABLE = SIGNING_KEY, TOKEN_KEY  # logs and links depend on these; the operator's token can simply be made anew
SHORTEST_OPERATOR_TOKEN = 8


@dataclass(frozen=True, repr=False)
class Keys:
    signer: Signer
    token_secret: bytes
    operator_token: str

    def derive(self, purpose: str) -> bytes:
        return sha256(self.token_secret + purpose.encode()).digest()


def missing_keys(home: Path, names: Iterable[str] = FILES) -> list[str]:
    return [name for name in names if not (home / name).exists()]


def create_keys(home: Path) -> list[str]:
    """Make whichever are missing, and name them."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    missing = missing_keys(home)
    for name in missing:
        _write_once(home / name, secrets.token_hex(32) + "\n")
    return missing


def load_keys(home: Path, operator_token: str | None = None) -> Keys:
    signer, secret = load_signer(home), _key(home / TOKEN_KEY)
    token = operator_token or load_operator_token(home)
    require_long_enough(token)
    return Keys(signer, secret, token)


def require_long_enough(token: str) -> None:
    if len(token) < SHORTEST_OPERATOR_TOKEN:
        raise Refusal("bad_setting", f"The operator's token must have at least {SHORTEST_OPERATOR_TOKEN} characters")


def load_signer(home: Path) -> Signer:
    return Signer(_key(home / SIGNING_KEY))


def own_key(path: Path) -> Signer:
    """A key of no installation's, such as a witness's. It is made if absent."""
    if not path.exists():
        _write_once(path, secrets.token_hex(32) + "\n")
    return Signer(_key(path, "Put back a copy of it"))


def load_operator_token(home: Path) -> str:
    return _text(home / OPERATOR_TOKEN)


def key_texts(home: Path) -> dict[str, str]:
    """For a backup. The operator's token may be a setting instead of a file."""
    texts = {name: _key(home / name).hex() for name in IRREPLACEABLE}
    return texts | ({OPERATOR_TOKEN: load_operator_token(home)} if (home / OPERATOR_TOKEN).exists() else {})


def fingerprint(texts: Mapping[str, str]) -> str:
    """Identifies the signing key and the token key without revealing them: a short hash of each, joined by a space."""
    return " ".join(sha256(f"{name}:{texts.get(name)}".encode()).hexdigest()[:16] for name in IRREPLACEABLE)


def other_keys(home: Path, texts: Mapping[str, str]) -> list[str]:
    """The key files that are there, and differ from these."""
    return [name for name in IRREPLACEABLE if (home / name).exists() and _text(home / name).lower() != texts.get(name)]


def set_aside(path: Path) -> Path:
    """Renames a file that holds keys, which are never deleted."""
    kept = next(each for n in count(1) if not (each := path.with_name(f"{path.name}.old-{n}")).exists())
    path.rename(kept)
    sync_folder(path.parent)
    return kept


def restore_keys(home: Path, texts: Mapping[str, str]) -> None:
    """Write the key files that are missing, from a backup's texts. An existing file is never overwritten."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in FILES:
        if name in texts and not (home / name).exists():
            _write_once(home / name, texts[name] + "\n")


def temporary_keys(seed: int | None = None) -> Keys:
    """For a store that is thrown away. With a seed they, and all that is derived from them, can be predicted."""
    source = secrets.token_hex(32) if seed is None else str(seed)
    signing, token, operator = (sha256(f"{name}:{source}".encode()).digest() for name in FILES)
    return Keys(Signer(signing), token, operator.hex())


def _write_once(path: Path, text: str) -> None:
    """Create the file whole or not at all, readable only by its owner. If another process made it first, keep that."""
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
            f"There is no {path.name} in {path.parent}. Copy the installation's keys there, take them from a backup "
            "with `meldhall keys restore FILE`, or for a new installation run `meldhall keys create`",
        ) from None


def _key(path: Path, remedy: str = "Run `meldhall keys restore FILE`") -> bytes:
    with suppress(ValueError):
        if len(key := bytes.fromhex(_text(path))) == 32:
            return key
    raise Refusal("bad_key", f"{path} is damaged: it should hold 64 hex digits. {remedy}")
