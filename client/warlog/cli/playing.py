"""The commands that play or watch a game."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from attrs import evolve as replace
from cyclopts import Parameter

from warlog.bots.seated import load
from warlog.cli.game_options import TableOptions, with_flags
from warlog.cli.imports import importing
from warlog.cli.options import (
    AsJsonLines,
    BotSeats,
    DataFolder,
    Game,
    Level,
    MaybeWhere,
    MaybeWhole,
    Name,
    Password,
    Plain,
    ServerFlags,
    Web,
    Which,
    Whole,
    checked_name,
    record_number,
    uses_screen,
)
from warlog.cli.running import run_to_end, run_until_stopped
from warlog.client.console.asking import LineDialogue
from warlog.client.console.games import forget_seat
from warlog.client.console.remote import GameSearch, join_and_play, take_over_seat, watch_game
from warlog.client.console.spare_folder import naming_spare_folder
from warlog.client.data.folder import Home
from warlog.client.joining.finding import Wish
from warlog.client.joining.forking import fork_for_people
from warlog.client.joining.game import Seated
from warlog.client.joining.launcher import Launcher
from warlog.client.joining.seating import by_prefix
from warlog.client.plain import game as plain_game
from warlog.rules.dice import MAX_SEED
from warlog.rules.errors import InputError
from warlog.rules.settings import BotLevel
from warlog.rules.state import MAX_SEATS
from warlog.workers.pool import start_early

if TYPE_CHECKING:
    from warlog.client.tui.app import Flow


def play(
    *,
    bots: Annotated[MaybeWhole, Parameter(help="How many bots; 3 if you play alone.")] = None,
    humans: Annotated[Whole, Parameter(help="How many people share this keyboard.")] = 1,
    bot_level: Level = BotLevel.NORMAL,
    name: Annotated[list[str] | None, Parameter(help="A player's name; repeat it for each person.")] = None,
    seed: Annotated[MaybeWhole, Parameter(help="Makes the game repeatable. Its log says so.")] = None,
    options: TableOptions | None = None,
    plain: Plain = False,
    web: Web = False,
    data: DataFolder = None,
) -> int:
    """Play on this machine, against bots or round one keyboard."""
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is from 0 to {MAX_SEED}.")
    bots = (4 - humans if humans < 2 else 0) if bots is None else bots
    home, options = Home(data), options or TableOptions()
    plan = options.plan(options.board(home), humans, bots, bot_level, seed=seed)
    given = [checked_name(each) for each in name or []]
    if len(given) > max(1, humans):
        raise InputError(f"{len(given)} names need as many people. Add --humans {len(given)}.")
    names = [_remember_name(home, given[0] if given else None) or home.name, *given[1:]]
    names += [f"Player {number}" for number in range(len(names) + 1, humans + 1)]
    if bots:  # they may have the first moves
        start_early(partial(load, bot_level))
    launcher = _launcher(home, web=web)
    return _play_joined(launcher, launcher.start(plan, names[:humans], hosted=False), plain, web)


def host(
    *,
    players: Annotated[
        MaybeWhole, Parameter(help="Seats, the bots included. With it, the game starts when they are full.")
    ] = None,
    bots: BotSeats = 0,
    bot_level: Level = BotLevel.NORMAL,
    name: Name = None,
    options: TableOptions | None = None,
    server: ServerFlags | None = None,
    plain: Plain = False,
    web: Web = False,
    data: DataFolder = None,
) -> int:
    """Host a game on the LAN and play in it."""
    seats = MAX_SEATS if players is None else players
    if bots >= seats > 1:
        raise InputError(f"{bots} bots leave no seat for you among {seats}. --players counts the bots too.")
    home, options = Home(data), options or TableOptions()
    plan = options.plan(
        options.board(home), seats - bots, bots, bot_level, starts_when_full=players is not None
    )
    launcher = _launcher(home, server, web=web)
    start = partial(launcher.start, plan, [_remember_name(home, name) or home.name], hosted=True)
    if interrupted := [game for game in launcher.unfinished() if game.hosted]:
        if uses_screen(plain or web):
            return _on_screen(launcher, lambda app: app.flows.host_or_resume(start, interrupted[0]))
        print(f"Game {interrupted[0].game} is unfinished; `warlog resume` would go on with it.")
    return _play_joined(launcher, start(dialogue=LineDialogue()), plain, web)


def join(
    addr: MaybeWhere = None,
    /,
    *,
    game: Which = None,
    name: Name = None,
    code: Annotated[str | None, Parameter(help="A one-time code that moves a seat here.")] = None,
    take_over: Annotated[
        str | None, Parameter(help="In a game that has started, ask the host for this bot's seat.")
    ] = None,
    password: Password = "",
    plain: Plain = False,
    data: DataFolder = None,
) -> int:
    """Take a seat, or get your own seat back. Without an address, search the LAN."""
    launcher = _launcher(home := Home(data))
    name = None if name is None else checked_name(name)
    search = GameSearch.typed(home, addr, password, Wish(game, name))
    if code:
        _remember_name(home, name)
    if take_over is not None:
        return _play_joined(launcher, take_over_seat(search, take_over, LineDialogue()), plain, web=False)
    if uses_screen(plain):
        return _on_screen(launcher, lambda app: app.flows.join(search.endpoint, game, name, code, password))
    return run_until_stopped(join_and_play(search, code))


def watch(
    addr: MaybeWhere = None,
    /,
    *,
    game: Which = None,
    as_json: AsJsonLines = False,
    name: Name = None,
    password: Password = "",
    plain: Plain = False,
    data: DataFolder = None,
) -> int:
    """Spectate. With --json, print each record as a spectator sees it, until the game ends."""
    launcher = _launcher(home := Home(data))
    _remember_name(home, name)
    search = GameSearch.typed(home, addr, password, Wish(game))
    if uses_screen(plain or as_json):
        return _on_screen(launcher, lambda app: app.flows.watch(search.endpoint, game, password))
    return run_to_end(
        watch_game(search, as_json),
        "Stopped before the game ended. Run the same command to watch again.",
        needs_terminal=not as_json,
    )


def resume(
    game: Which = None,
    /,
    *,
    forget: Annotated[
        bool, Parameter(help="Drop your seat at someone else's server from this machine, for good.")
    ] = False,
    server: ServerFlags | None = None,
    plain: Plain = False,
    web: Web = False,
    data: DataFolder = None,
) -> int:
    """Go on with an unfinished game: your own, one you hosted, or a seat you had at someone else's."""
    home = Home(data)
    if forget:
        forget_seat(home, game)
        return 0
    launcher = _launcher(home, server, web=web)
    ids = [unfinished.game for unfinished in launcher.unfinished()]
    if not any(each.startswith(game or "") for each in ids):
        from warlog.local.games import check_keys

        check_keys(home, game or "")
    if not ids:
        raise InputError("There is no unfinished game here. `warlog play` starts one.")
    if game is None and len(ids) > 1 and uses_screen(plain or web):
        return _on_screen(launcher, lambda app: app.flows.resume())
    if_missing = f'"{game}" is none of the unfinished games here: {", ".join(ids[:8])}.'
    chosen = ids[0] if game is None else by_prefix(ids, game, if_missing)
    return _play_joined(launcher, launcher.resume(chosen, LineDialogue()), plain, web)


def fork(
    game: Game,
    /,
    *,
    at: Annotated[str, Parameter(help="The record to start from, or end.")],
    human: Annotated[
        list[str] | None,
        Parameter(help="A seat that a person takes, by name or number. By default, the one to move."),
    ] = None,
    bot_level: Level = BotLevel.NORMAL,
    bot_delay: Annotated[float | None, Parameter(help="Seconds between a bot's moves.")] = None,
    host: Annotated[
        bool, Parameter(help="Host it on the LAN; you take the first of the seats named.")
    ] = False,
    server: ServerFlags | None = None,
    plain: Plain = False,
    web: Web = False,
    data: DataFolder = None,
) -> int:
    """Start a new game, with fresh dice, from any point of a finished one."""
    if server and not host and (server.bind or server.port is not None or server.open or server.tls_cert):
        raise InputError("--bind, --port, --open and --tls-cert are for a fork that is hosted. Add --host.")
    launcher = _launcher(Home(data), server, web=web)
    log = launcher.open_game(game)
    plan, names = fork_for_people(log, record_number(at, len(log.records)), human or [], bot_level)
    plan = replace(plan, settings=with_flags(plan.settings, bot_delay_ms=bot_delay))
    return _play_joined(launcher, launcher.start(plan, names[:1] if host else names, hosted=host), plain, web)


def open_menu(data: Path | None, server: ServerFlags) -> int:
    if not uses_screen(False):
        raise InputError(
            "The menu needs a terminal. Try `warlog play`, or `warlog --help` for every command."
        )
    return _on_screen(_launcher(Home(data), server), lambda app: app.flows.menu())


def _launcher(home: Home, server: ServerFlags | None = None, *, web: bool = False) -> Launcher:
    from warlog.local.launcher import LocalLauncher

    if web and server and server.no_web:
        raise InputError("--web needs the pages that --no-web turns off. Give one of them.")
    return LocalLauncher(home, server, web=web)


def _remember_name(home: Home, name: str | None) -> str | None:
    if name is not None:
        home.remember_name(name := checked_name(name))
    return name


def _play_joined(launcher: Launcher, seated: Seated, plain: bool, web: bool) -> int:
    """The server starts before the screen does, so that its errors are printed as usual."""

    async def run() -> int:
        async with seated as joined:
            if web:
                from warlog.client.console.browser import hand_to_browser

                await hand_to_browser(joined)
            if not uses_screen(plain):
                return await plain_game.play(joined)
            with importing():
                from warlog.client.tui.app import show
            return await show(launcher, lambda app: app.flows.sit(joined))

    with naming_spare_folder(launcher.home):
        return run_until_stopped(run())


def _on_screen(launcher: Launcher, flow: "Flow") -> int:
    with importing():
        from warlog.client.tui.app import show
    with naming_spare_folder(launcher.home):
        return run_until_stopped(show(launcher, flow))
