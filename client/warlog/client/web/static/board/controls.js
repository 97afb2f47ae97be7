import { svgShape } from "./palette.js";

const FOUR_BUTTONS = 4 * 44 + 12; // as in board.css
const BOARD_ICONS = {
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  out: "M5 12h14",
  in: "M5 12h14M12 5v14",
  continents: "M12 3a9 9 0 1 0 .01 0zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
};

/** The buttons on the map, and their shortcut keys, which work anywhere but in a field or a dialog. */
export class BoardControls {
  element = document.createElement("div");
  #press;

  /** @param {{ whole(): void, zoom(factor: number): void, continents(): void }} on */
  constructor(on) {
    this.element.className = "board-controls";
    /** @type {Record<string, HTMLButtonElement | undefined>} */
    const keys = {
      0: this.#button("Whole world", "0", BOARD_ICONS.whole, on.whole),
      "-": this.#button("Zoom out", "-", BOARD_ICONS.out, () => on.zoom(1 / 1.6)),
      "+": this.#button("Zoom in", "+", BOARD_ICONS.in, () => on.zoom(1.6)),
    };
    for (const key of "-+") keys[key]?.classList.add("board-zoom");
    this.continents = this.#button("Continent colours", "", BOARD_ICONS.continents, on.continents);
    this.#press = (/** @type {KeyboardEvent} */ event) => {
      const typing =
        event.target instanceof Element && event.target.closest("input, textarea, select, .dialog");
      if (typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      keys[event.key === "=" ? "+" : event.key]?.click();
    };
    addEventListener("keydown", this.#press);
  }

  stop() {
    removeEventListener("keydown", this.#press);
  }

  /**
   * Puts the buttons down the side of a wide board, where there is most often sea, and else along the bottom.
   * Returns the edge that they take. @param {number} width @param {number} height
   */
  arrange(width, height) {
    const isWide = width / height >= 1.5;
    this.element.classList.toggle("board-beside", isWide);
    // On a board too low for all four, the two that a pinch can stand in for go.
    this.element.classList.toggle("board-few", (isWide ? height : width) < FOUR_BUTTONS);
    const { offsetWidth, offsetHeight } = this.element;
    return isWide ? { left: offsetWidth, bottom: 0 } : { left: 0, bottom: offsetHeight };
  }

  /** @param {boolean} byContinent */
  show(byContinent) {
    this.continents.setAttribute("aria-pressed", String(byContinent));
  }

  /** @param {string} label @param {string} key @param {string} icon @param {() => void} action */
  #button(label, key, icon, action) {
    const button = document.createElement("button");
    button.type = "button";
    button.title = key ? `${label} (${key})` : label;
    button.setAttribute("aria-label", label);
    button.append(
      svgShape("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, [svgShape("path", { d: icon })]),
    );
    button.addEventListener("click", action);
    this.element.append(button);
    return button;
  }
}
