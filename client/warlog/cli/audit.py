"""`warlog audit`."""

from warlog.cli.options import AsJson, DataFolder, Game
from warlog.client.console.audit import print_audit
from warlog.client.data.folder import Home
from warlog.local.games import find_game, receipts_for
from warlog.log.audit import audit as audit_log


def audit(game: Game, /, *, as_json: AsJson = False, data: DataFolder = None) -> int:
    """Verify a game's chain, dice and moves, and compare it with what this machine was shown."""
    home = Home(data)
    log, _ = find_game(game, home)
    result = audit_log(log, receipts_for(log, home))
    print_audit(result, as_json)
    return 0 if result.ok else 1
