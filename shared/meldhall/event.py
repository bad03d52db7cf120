"""What every event has in common."""

from typing import ClassVar, Literal, cast

from msgspec import Struct

Author = Literal["dealer", "referee", "scoring", "director"]


class Event(Struct, frozen=True, gc=False):
    """A public fact. Its `tag` is the entry's `type` and its fields are the entry's `data`.

    Fields hold only what a log may: strings, booleans, null, integers, and tuples and structs of those.
    """

    by: ClassVar[Author]
    v: ClassVar[int] = 1

    @classmethod
    def name(cls) -> str:
        return cast(str, cls.__struct_config__.tag)
