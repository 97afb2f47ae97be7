"""How long a map takes to grow, and what the row cache saves when painting.

Run from the checkout: python -m tests.benchmarks.drawing
"""

from time import process_time

from attrs import evolve

from tests.maps.drawing.boards import lattice
from warlog.client.tui.board.paint import Painter
from warlog.client.tui.board.scene import Scene
from warlog.client.tui.palette import Look
from warlog.maps import classic, load_map
from warlog.maps.drawing import draw


def repaint_ms(scenes, repeats=200):
    painter = Painter(classic(), draw(classic(), 180, 40), Look())
    start = process_time()
    for index in range(repeats):
        painter.show(scenes[index % len(scenes)])
        for row in range(40):
            painter.row(row)
    return (process_time() - start) * 1000 / repeats


def main():
    calm = Scene(classic(), tuple(t % 6 for t in range(42)), (3,) * 42)
    everything = repaint_ms([calm, evolve(calm, source=20, targets=((11, "a"),))])
    cursor = repaint_ms([evolve(calm, cursor=t) for t in range(42)])
    print(f"repaint 180x40: every territory {everything:.1f} ms, a cursor step {cursor:.1f} ms", end=" ")
    print(f"({everything / cursor:.1f} times faster)")
    draw(lattice(3, 2), 80, 20)  # imports numpy
    for board in (load_map("isles").board, load_map("realms").board, lattice(16, 16), lattice(40, 25)):
        start = process_time()
        draw(board, 80, 20)
        print(f"grow {len(board.territories)} territories: {process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
