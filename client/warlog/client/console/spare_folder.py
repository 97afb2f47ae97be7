"""Tells a player where their games are, if the data folder had no room for them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from warlog.client.data.folder import Home
from warlog.client.plain.streams import say


@contextmanager
def naming_spare_folder(home: Home) -> Iterator[None]:
    """It speaks at the end, when a full screen has closed."""
    try:
        yield
    finally:
        if (spare := home.spare) and (spare.host_keys() or spare.replays.exists() or spare.receipts.exists()):
            say(
                f"{home.trouble} Your game is kept in {spare.folder}, so give `warlog resume` and other "
                f'commands --data "{spare.folder}". Move that folder soon, since the system may delete it.'
            )
        elif spare:  # no game was made
            shutil.rmtree(spare.folder, ignore_errors=True)
