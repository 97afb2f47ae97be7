"""The life of a command, in a game's log and in the group's. Each log takes one command at a time."""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, TypeVar


class Numbered(Protocol):
    @property
    def seq(self) -> int: ...


C = TypeVar("C")  # a command, with what is known of its sender
E = TypeVar("E", bound=Numbered)  # its record, with the state that follows


class CommandPath(ABC, Generic[C, E]):
    async def handle(self, command: C) -> int:
        """Returns the number of the command's record, or raises a `Refusal`."""
        if (seq := self._first_answer(command)) is not None:
            return seq
        entry = await self._decide(command)
        await self._commit(entry, command)
        self._publish(entry, command)
        return entry.seq

    @abstractmethod
    def _first_answer(self, command: C, /) -> int | None:
        """If the command is a repeat, the record number to answer it with. None for a new command."""

    @abstractmethod
    async def _decide(self, command: C, /) -> E:
        """This changes nothing, so a fault here costs only the one command."""

    @abstractmethod
    async def _commit(self, entry: E, command: C, /) -> None:
        """Returns once the record is on disk, however many tries that takes."""

    @abstractmethod
    def _publish(self, entry: E, command: C, /) -> None:
        """Only now does the state move on, and only now is anyone told."""
