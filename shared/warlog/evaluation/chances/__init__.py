"""Each side's chance to win: `features` measures a position, and the small network in `model` weighs that."""
