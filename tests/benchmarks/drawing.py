"""How long a map takes to grow.

Run from the checkout: python -m tests.benchmarks.drawing
"""

from time import process_time

from tests.client.drawing.boards import lattice
from warlog.client.drawing import draw
from warlog.maps import load_map


def main():
    draw(lattice(3, 2), 80, 20)  # imports numpy
    for board in (load_map("isles").board, load_map("realms").board, lattice(16, 16), lattice(40, 25)):
        start = process_time()
        draw(board, 80, 20)
        print(f"grow {len(board.territories)} territories: {process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
