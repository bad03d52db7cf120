"""What every event has in common."""

from typing import Annotated, ClassVar, Literal, cast

from msgspec import Meta, Struct, UnsetType

Author = Literal["dealer", "referee", "scoring", "director"]

# Random, in an entry that gives out tokens. They hold it too, so an entry that is made again after a restore gives out
# others. It is left out of entries whose tokens hold none.
Nonce = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)] | UnsetType


class Event(Struct, frozen=True, gc=False):
    """A public fact. Its `tag` is the entry's `type` and its fields are the entry's `data`.

    Fields hold only what a log may: strings, booleans, null, integers, and tuples and structs of those.
    """

    by: ClassVar[Author]
    v: ClassVar[int] = 1

    @classmethod
    def name(cls) -> str:
        return cast(str, cls.__struct_config__.tag)
