"""What a front end needs from the rest of the program, since a client never imports the server."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen

from warlog.client.data.folder import Home
from warlog.client.joining.dialogue import SILENT, Dialogue
from warlog.client.joining.game import Seated
from warlog.log.chain import Log
from warlog.protocol.plan import Plan
from warlog.protocol.standings import Table
from warlog.protocol.summary import Summary


@frozen
class Unfinished:
    game: str
    about: str
    hosted: bool = False


class Launcher(Protocol):
    home: Home

    def start(
        self,
        plan: Plan,
        names: Sequence[str],
        *,
        hosted: bool,
        password: str = "",
        dialogue: Dialogue = SILENT,
    ) -> Seated:
        """Start a server in this process, make the game and seat these people."""

    def resume(self, game: str, dialogue: Dialogue = SILENT) -> Seated: ...

    def unfinished(self) -> list[Unfinished]: ...

    def finished(self) -> list[Summary]: ...

    def open_game(self, game: str) -> Log: ...

    def standings(self) -> Table: ...
