"""The letters by which the targets of an attack are picked."""

from collections.abc import Sequence

from warlog.client.presentation.core.actions import Nth

TARGET_LETTERS = "asdfghjk"


def lettered(targets: Sequence[int]) -> dict[int, str]:
    """Those past the last letter get an empty one."""
    return {target: TARGET_LETTERS[index : index + 1] for index, target in enumerate(targets)}


def target_actions(targets: Sequence[int]) -> tuple[Nth, ...]:
    """One for each target that has a letter."""
    return tuple(map(Nth, range(min(len(targets), len(TARGET_LETTERS)))))
