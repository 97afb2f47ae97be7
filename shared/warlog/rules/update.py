"""`updated(state, paused=True)` is a copy of a `State` or a `Position` with those fields changed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dataclasses import replace as updated  # the same call, in the form whose arguments mypy checks
else:
    from msgspec.structs import replace as updated  # noqa: F401
