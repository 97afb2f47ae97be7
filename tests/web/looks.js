// Measures the page as it is laid out now. `looks.py` evaluates this, and calls what it returns.
() => {
  const CONTROLS = "button, a[href], input, select, textarea, summary";
  const STATE_CLASSES = ["lit", "main", "mine", "moving"];
  const STATE_ATTRIBUTES = ["aria-current", "aria-pressed", "aria-selected"];
  const LEAST_TARGET = 24;
  const LIST_ENDS = 12; // of a long list, only so many items at each end are measured
  const AXES = [
    { from: "left", to: "right", overflow: "overflowX", scroll: "scrollLeft", length: "scrollWidth" },
    { from: "top", to: "bottom", overflow: "overflowY", scroll: "scrollTop", length: "scrollHeight" },
  ];
  const page = document.documentElement;
  const styleOf = (element) => getComputedStyle(element);
  const isClear = (colour) => /^rgba\(.*, 0\)$/.test(colour);
  const hasFill = (style) => !isClear(style.backgroundColor) || style.backgroundImage !== "none";
  const hasOwnText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  const tagOf = (element) => [element.localName, ...element.classList].join(".");
  const quoted = (text) => `"${text.trim().replace(/\s+/g, " ").slice(0, 40)}"`;

  function nameOf(element) {
    const words = element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).textContent;
    return `${tagOf(element)} ${quoted(words)}`;
  }

  function shownWithin(within) {
    const scope = [...document.querySelectorAll(within ?? ".dialog")].pop();
    if (within && !scope) throw new Error(`Nothing matches ${within}`);
    const found = [];
    const visit = (element) => {
      const { display, opacity } = styleOf(element);
      if (display === "none" || opacity === "0") return;
      if (element.checkVisibility({ visibilityProperty: true })) found.push(element);
      if (element.matches("svg, select")) return;
      const children = [...element.children];
      children.splice(LIST_ENDS, children.length > 3 * LIST_ENDS ? children.length - 2 * LIST_ENDS : 0);
      children.forEach(visit);
    };
    visit(scope ?? document.body);
    return found;
  }

  /** The boxes that clip or scroll what is inside `element`, from itself outwards. The last is the window. */
  function framesFrom(element) {
    const frames = [];
    let position = "static";
    for (let at = element; at !== document.body && at !== page; at = at.parentElement) {
      const style = styleOf(at);
      const escapes = position === "fixed" || (position === "absolute" && style.position === "static");
      if (style.display === "contents" || (escapes && style.transform === "none")) continue;
      position = style.position;
      const kinds = AXES.map(({ overflow }) => style[overflow].replace("auto", "scroll"));
      if (style.display !== "inline") frames.push({ element: at, kinds });
    }
    const isLocked = ({ overflow }) =>
      position === "fixed" ||
      [page, document.body].some((each) => /hidden|clip/.test(styleOf(each)[overflow]));
    return [...frames, { element: page, kinds: AXES.map((axis) => (isLocked(axis) ? "hidden" : "scroll")) }];
  }

  function insideOf(element) {
    const { x, y } = element === page ? { x: 0, y: 0 } : element.getBoundingClientRect();
    const [left, top] = [x + element.clientLeft, y + element.clientTop];
    return { left, top, right: left + element.clientWidth, bottom: top + element.clientHeight };
  }

  /** The first frame that hides a part of `box` however a finger scrolls. */
  function clipperOf(box, frames, slack) {
    for (const [index, axis] of AXES.entries()) {
      let [from, to] = [box[axis.from], box[axis.to]];
      for (const { element, kinds } of frames.filter((frame) => frame.kinds[index] !== "visible")) {
        const inside = insideOf(element);
        const [start, end] = [inside[axis.from], inside[axis.to]];
        if (kinds[index] !== "scroll") {
          if (from < start - slack[index] || to > end + slack[index]) return element;
          continue;
        }
        const scrolled = element[axis.scroll];
        const spare = element[axis.length] - (end - start);
        const isReversed = scrolled < 0 || styleOf(element).flexDirection.endsWith("reverse");
        const first = start - scrolled - (isReversed ? spare : 0);
        if (from < first - slack[index] || to > first + element[axis.length] + slack[index]) return element;
        if (end - start < Math.min(to - from, LEAST_TARGET) - 1) return element; // a slit
        const length = Math.min(to - from, end - start);
        from = Math.max(start, Math.min(from, end - length));
        to = from + length;
      }
    }
  }

  /** What lies over `element` at a point given from its corner, even once a finger has scrolled there. */
  function coverAt(element, offsets, frames, matters) {
    const point = () =>
      AXES.map((axis, index) => element.getBoundingClientRect()[axis.from] + offsets[index]);
    const look = () => {
      const stack = document.elementsFromPoint(...point());
      const depth = stack.indexOf(element);
      return { isThere: depth >= 0, cover: stack.slice(0, Math.max(0, depth)).find(matters) };
    };
    let seen = look();
    if (seen.isThere && !seen.cover) return undefined;
    const undo = [];
    for (const { element: frame, kinds } of frames) {
      for (const [index, axis] of AXES.entries()) {
        if (kinds[index] !== "scroll") continue;
        const inside = insideOf(frame);
        undo.push([frame, axis.scroll, frame[axis.scroll]]);
        frame[axis.scroll] += point()[index] - (inside[axis.from] + inside[axis.to]) / 2;
      }
    }
    seen = look();
    for (const [frame, scroll, was] of undo) frame[scroll] = was;
    return seen.cover;
  }

  const frameName = (element) => (element === page ? "the window" : tagOf(element));

  function controlFault(control, hides) {
    const box = control.getBoundingClientRect();
    const frames = framesFrom(control).filter(({ element }) => element !== control);
    const clipper = clipperOf(box, frames, [1.5, 1.5]);
    if (clipper) {
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      const isLost = clipperOf({ left: x, right: x, top: y, bottom: y }, frames, [0, 0]);
      return `is ${isLost ? "out of reach in" : "cut off by"} ${frameName(clipper)}`;
    }
    const target = (control.closest("label") ?? control).getBoundingClientRect();
    if (Math.min(target.width, target.height) < LEAST_TARGET - 0.5)
      return `is smaller than ${LEAST_TARGET} px`;
    const [x, y] = [box.width / 2, box.height / 2];
    const isInTheWay = (each) => hides(each) && !each.contains(control) && !control.contains(each);
    // The middle and the four edges, since corners may be round.
    for (const point of [
      [x, y],
      [3, y],
      [2 * x - 3, y],
      [x, 3],
      [x, 2 * y - 3],
    ]) {
      const cover = coverAt(control, point, frames, isInTheWay);
      if (cover) return `is covered by ${nameOf(cover.closest(CONTROLS) ?? cover)}`;
    }
  }

  /** A word as long as a long name may have to break. */
  function hasBrokenWord(text) {
    const range = document.createRange();
    return [...text.data.matchAll(/(?<![\w/.:#=])[a-z]{2,11}(?![\w/])/gi)].some(({ 0: word, index }) => {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const pieces = [...range.getClientRects()].filter(({ width }) => width > 0);
      return pieces.some(({ top }) => top !== pieces[0].top);
    });
  }

  function textFault(element, text) {
    const range = document.createRange();
    range.selectNode(text);
    const frames = framesFrom(element);
    const isTiny = ({ element: frame, kinds }) =>
      kinds[0] !== "visible" && frame.offsetWidth === 1 && frame.offsetHeight === 1;
    if (frames.some(isTiny)) return undefined; // it is for screen readers
    const em = Number.parseFloat(styleOf(element).fontSize);
    const slack = [1.5, 0.3 * em]; // a line's box is taller than its letters
    let box = range.getBoundingClientRect();
    if (!box.width) return undefined;
    const label = element.closest(".who");
    const name = label && styleOf(element).overflowX !== "visible" ? element : label;
    if (name) {
      // One letter and the ellipsis must fit.
      const { left, right, top, bottom } = name.getBoundingClientRect();
      if (box.right > right + 1 && right - box.left < 2 * em) return "is squeezed to nothing";
      if (styleOf(name).overflowX !== "visible") {
        const [x, y] = [Math.max(box.left, left), Math.max(box.top, top)];
        box = new DOMRect(x, y, Math.min(box.right, right) - x, Math.min(box.bottom, bottom) - y);
      }
    }
    if (range.getClientRects().length > 1 && hasBrokenWord(text)) return "is broken inside a word";
    const clipper = clipperOf(box, frames, slack);
    if (clipper) return `is clipped by ${frameName(clipper)}`;
    for (const { element: frame, kinds } of frames.slice(0, -1)) {
      if (kinds.includes("scroll") || /absolute|fixed/.test(styleOf(element).position)) break;
      if (!frame.matches(CONTROLS) && !hasFill(styleOf(frame))) continue;
      const outside = frame.getBoundingClientRect();
      const spills = ({ from, to }, index) =>
        box[from] < outside[from] - slack[index] || box[to] > outside[to] + slack[index];
      if (AXES.some(spills)) return `overflows ${tagOf(frame)}`;
      break;
    }
    const own = element.getBoundingClientRect();
    const isOtherControl = (each) => each.matches(CONTROLS) && !each.contains(element) && paints(each);
    const line = name ? box : range.getClientRects()[0];
    for (const x of [line.left + 2, line.left + line.width / 2, line.right - 2]) {
      const cover = coverAt(element, [x - own.x, line.y + line.height / 2 - own.y], frames, isOtherControl);
      if (cover) return `lies under ${nameOf(cover)}`;
    }
  }

  const paints = (element) => hasOwnText(element) || hasFill(styleOf(element));

  function layoutFaults(within) {
    const shown = shownWithin(within);
    // What lets taps through can still hide a control. A toast soon goes by itself.
    const letsTapsThrough = [...document.querySelectorAll("body *:not(svg *)")].filter(
      (each) => styleOf(each).pointerEvents === "none",
    );
    const unseen = new Set(letsTapsThrough.filter((each) => !paints(each) || each.closest(".toast")));
    const hides = (each) => !unseen.has(each.closest("svg") ?? each);
    const restore = letsTapsThrough.map(({ style }) => [style, style.pointerEvents]);
    for (const [style] of restore) style.pointerEvents = "auto";
    const found = [];
    for (const element of shown) {
      const fault = element.matches(CONTROLS) && controlFault(element, hides);
      if (fault) found.push(`${nameOf(element)} ${fault}`);
      if (element.matches("select, textarea, svg")) continue;
      for (const text of [...element.childNodes].filter((node) => node.data?.trim())) {
        const fault = textFault(element, text);
        if (fault) found.push(`the text ${quoted(text.data)} in ${tagOf(element)} ${fault}`);
      }
    }
    for (const [style, was] of restore) style.pointerEvents = was;
    const scrollers = [page, ...shown.filter((each) => /auto|scroll/.test(styleOf(each).overflowX))];
    for (const each of scrollers) {
      // A box that is meant to scroll sideways has to take the focus, for the keyboard's sake.
      const isMeant = each.matches("textarea, [tabindex='0']");
      if (!isMeant && each.scrollWidth > each.clientWidth + 1)
        found.push(`${frameName(each)} scrolls sideways`);
    }
    return found;
  }

  function appearanceOf(element) {
    const parts = [element, ...element.querySelectorAll(":scope > *, :scope > * > .who")].flatMap((each) =>
      [null, "::before", "::after"].map((part) => getComputedStyle(each, part)),
    );
    const features = ["color", "border", "borderLeft", "borderBottom", "outline", "boxShadow", "content"];
    const more = ["display", "fontWeight", "textDecorationLine", "fill", "backgroundImage"];
    return parts.map((style) => [fillOf(style), ...[...features, ...more].map((key) => style[key])]).join();
  }

  /** Nothing, if it is the colour of the page. */
  function fillOf({ backgroundColor }) {
    const channels = (colour) => colour.match(/\d+/g).slice(0, 3).join();
    const isGround = channels(backgroundColor) === channels(styleOf(page).backgroundColor);
    return isGround || isClear(backgroundColor) ? "" : backgroundColor;
  }

  function showsItsState(element) {
    const attributes = STATE_ATTRIBUTES.filter((name) => (element.getAttribute(name) ?? "false") !== "false");
    if (!attributes.length && !STATE_CLASSES.some((name) => element.classList.contains(name))) return false;
    const before = appearanceOf(element);
    const saved = ["class", ...attributes].map((name) => [name, element.getAttribute(name) ?? ""]);
    element.classList.remove(...STATE_CLASSES);
    for (const name of attributes) element.removeAttribute(name);
    const differs = appearanceOf(element) !== before;
    for (const [name, value] of saved) element.setAttribute(name, value);
    return differs;
  }

  function hasShape(element) {
    const style = styleOf(element);
    const hasEdge = /[1-9]/.test(style.borderWidth) || style.outlineStyle !== "none";
    return hasEdge || fillOf(style) !== "" || style.backgroundImage !== "none";
  }

  /** What is told without words: a state, the shape of a control, or a bar. Forced colours must keep each. */
  function signs(within) {
    return shownWithin(within).flatMap((element) => {
      const isBar = !element.hasChildNodes() && element.offsetWidth * element.offsetHeight > 0;
      return [
        showsItsState(element) && `the state of ${nameOf(element)}`,
        (isBar || element.matches(CONTROLS)) && hasShape(element) && `the shape of ${nameOf(element)}`,
      ].filter(Boolean);
    });
  }

  /** Resolves once the page has answered a change of size, and nothing is on its way anywhere. */
  async function settle(textPercent) {
    page.style.fontSize = textPercent === 100 ? "" : `${(16 * textPercent) / 100}px`;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    for (const animation of document.getAnimations())
      if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
  }

  async function axeFaults() {
    page.style.opacity = "1"; // axe cannot judge the contrast of an unpainted page
    const { violations } = await axe.run(document, { resultTypes: ["violations"], preload: false });
    page.style.opacity = "";
    return violations.flatMap(({ id, help, nodes }) =>
      nodes.slice(0, 3).map(({ target }) => `axe ${id}: ${help}: ${target}`),
    );
  }

  return { settle, layoutFaults, signs, axeFaults };
};
