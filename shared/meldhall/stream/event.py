"""What every event has in common."""

from typing import Annotated, Any, ClassVar, cast

from msgspec import Meta, Struct, UnsetType

Role = str  # a worker's name, such as "dealer"
Secret = dict[str, Any]

# A random value in an entry that gives out tokens, which is copied into those tokens. If a restore loses the entry and
# it is made again, it has a new nonce, so the old tokens do not work. It is unset if the entry's tokens have no nonce.
Nonce = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)] | UnsetType


class Event(Struct, frozen=True, gc=False):
    """A public fact. Its `tag` is the entry's `type` and its fields are the entry's `data`.

    Fields hold only what a log may: strings, booleans, null, integers, and tuples and structs of those.

    Here and elsewhere, `gc=False` keeps a struct off the garbage collector's lists, which saves memory and makes its
    pauses shorter. That is safe for a value that is never part of a cycle of references, such as a frozen one.
    """

    by: ClassVar[Role]
    v: ClassVar[int] = 1
    signed: ClassVar[bool] = True  # if not, the next signed entry vouches for it through the chain
    has_secret: ClassVar[bool] = False  # hidden data, such as cards, is stored beside the entry and never announced
    releases_secrets: ClassVar[bool] = False  # after it, earlier secrets may be exported, except the first entry's
    always_given: ClassVar[tuple[str, ...]] = ()  # fields that have a default, but that a log may not leave out

    @classmethod
    def name(cls) -> str:
        return cast(str, cls.__struct_config__.tag)
