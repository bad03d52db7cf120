"""What may be asked of an account. A login is hashed before it goes on the bus."""

from typing import ClassVar

from meldhall.account.events import Epoch, HandOver
from meldhall.account.state import Session
from meldhall.log.entry import Hex32, StreamId
from meldhall.stream.command import Command
from meldhall.stream.event import Role


class ToRegistrar(Command, frozen=True):
    role: ClassVar[Role] = "registrar"


class SignUp(ToRegistrar, frozen=True, tag="sign_up"):
    handle: str
    login_hash: Hex32
    key: Hex32 | None
    bot: bool
    epoch: Epoch


class InSession(ToRegistrar, frozen=True):
    """It is refused if its device was signed out while it was on its way."""

    session: Session


class ReplaceSecret(InSession, frozen=True, tag="replace_secret"):
    login_hash: Hex32
    new_login_hash: Hex32
    key: Hex32 | None
    hand_overs: tuple[HandOver, ...]
    epoch: Epoch


class GiveKey(InSession, frozen=True, tag="give_key"):
    login_hash: Hex32
    key: Hex32


class SignOut(InSession, frozen=True, tag="sign_out"):
    """`epoch` is the next one, in case all devices are signed out."""

    everywhere: bool
    epoch: Epoch


class Block(InSession, frozen=True, tag="block"):
    account: StreamId
    blocked: bool


class CloseAccount(InSession, frozen=True, tag="close_account"):
    login_hash: Hex32
