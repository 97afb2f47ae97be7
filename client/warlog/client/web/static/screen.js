// What the gateway sends: everything on the page, worked out in Python. See `warlog.client.web`.

/** @import { Picture } from "./board/scene.js" */

/** @typedef {(string | number | boolean | null | number[])[]} Intent */
/** @typedef {(string | { text: string, style?: string, colour?: number })[]} Words */
/** @typedef {{ label: string, intents: Intent[] }} Button */
/** @typedef {Record<string, { kind: string, words: Words }>} Lines */
/** @typedef {{ title: string, words: Words, buttons: Button[], tools: Button[] }} Prompt */
/** @typedef {{ symbol: string, land: string, bonus: number }} Card */
/** @typedef {{ cards: Card[] | null, worth: number | null, mission: string | null }} Hand */
/** @typedef {{ address: string, qr: string[], warning: string }} Invitation */
/** @typedef {Record<number, number[]>} Shares By seat, for each record or frame that starts a turn. */
/** @typedef {{ colour: number, values: number[] }} Curve */
/** @typedef {{ least: number, most: number, value: number }} Slider */
/** @typedef {{ first: number, at: number, last: number, playing: boolean, live: boolean }} Timeline */

/**
 * @typedef {{ game: string, map: string, players: string[], status: string, date: string, open: boolean,
 *   over: boolean }} Listed
 * @typedef {{ name: string, open: boolean, colour: number, team: string, mine: boolean, note: Words,
 *   remove: Intent[] | null }} Seat
 * @typedef {{ headings: string[], players: { name: string, colour: number, figures: string[], duels: string }[],
 *   games: number[], curves: Curve[], note: string }} Standings
 * @typedef {{ label: string, value: string, meaning: string, choices: Button[] | null }} Option
 * @typedef {{ round: string, notes: string[], sky: string, steps: string[], step: number | null, colour: number,
 *   mover: Words | null, nextSet: number | null, mine: boolean }} Header
 * @typedef {{ name: string, colour: number, team: string, moving: boolean, notes: string[], land: string, armies: string,
 *   income: string, cards: number, chance: string }} Player
 * @typedef {{ seq: number, rolls: number, sides: { colour: number, name: string, lost: number,
 *   faces: [text: string, counts: boolean][] }[] }} Dice
 * @typedef {{ chance: string, note: string, lose: number, bars: [left: number, chance: number][] }} Chances
 * @typedef {{ rows: { name: string, colour: number, armies: number, chance: string, intents: Intent[] }[],
 *   chosen: Chances | null }} Odds
 * @typedef {{ legal: number[], source: number | null, target: number | null,
 *   targets: { territory: number, tag: string }[], path: number[] }} Picked
 * @typedef {{ number: number, title: string, lines: Words[], choices?: Words[], buttons?: Button[],
 *   hand?: Hand, picked?: boolean[], covers?: boolean }} Dialog
 * @typedef {{ title: string, colour: number | null, summary: Words, ranking: [Words, Words][], proof: Words[],
 *   rematch: Button | null, next: string | null }} Results
 */

/**
 * @typedef {object} Table The keys of a page with a board.
 * @property {Picture} picture
 * @property {{ game: string, text: string }} about
 * @property {{ name: string, colour: number }[]} sides
 * @property {(number | null)[]} owners Null for what the fog hides.
 * @property {(number | null)[]} armies
 * @property {{ flash: number[], move: number }} moved
 * @property {number[]} capitals
 * @property {(number | null)[]} holders
 * @property {Header} header
 * @property {Player[]} players
 * @property {Hand} hand
 * @property {Lines} feed
 * @property {number} [clock]
 * @property {Dice} [dice]
 * @property {Picked} [picked]
 * @property {Slider} [slider]
 * @property {Odds} [odds]
 * @property {Timeline} [timeline]
 * @property {Shares} [graph]
 * @property {string} graphTitle
 * @property {Results} [results]
 * @property {number} [resultsAsked]
 * @property {Words} happening Only in a replay.
 */

/**
 * @typedef {object} Common
 * @property {string} page
 * @property {{ path: string, claim: string }} [go]
 * @property {{ code: string, text: string, seatGone: boolean }} notice
 * @property {Listed[]} games
 * @property {string[]} [seated]
 * @property {Invitation} [invitation]
 * @property {Seat[]} seats
 * @property {Option[]} options
 * @property {[string, string][]} rules
 * @property {Prompt} prompt
 * @property {Lines} chat
 * @property {{ offered: [label: string, command: string][], note: string }} [audiences]
 * @property {{ number: number, text: string }} [refused] A message that was not sent.
 * @property {[seat: number, label: string][]} lateSeats
 * @property {Dialog} [dialog]
 * @property {{ number: number, text: string, style: string }} [toast]
 * @property {number} [bell]
 * @property {string} [replayOf]
 * @property {string} [visit] Differs for each connection to a replay.
 * @property {string} [nextGame] A lobby that is open while a replay is shown.
 * @property {string} [outline]
 * @property {number} [reviewed] How far the review has got, in percent.
 * @property {string} [tonight]
 * @property {Standings} standings
 * @property {Record<string, string>} [fetched]
 * @property {{ at: number, picks: unknown }} [resume]
 */

/** @typedef {Common & Table} Screen */
/** @typedef {(...intents: Intent[]) => boolean} Send Says whether they went. */
/** @typedef {{ root: HTMLElement, show(screen: Screen): void, close?(): void }} Page */
/** @typedef {{ set?: Record<string, unknown>, patch?: Record<string, Record<string, unknown>> }} Changes */

/**
 * The screen after these changes. A key that has not changed keeps its very value.
 * @param {Screen} screen @param {Changes} changes @returns {Screen}
 */
export function changed(screen, { set = {}, patch = {} }) {
  /** @type {Record<string, any>} */
  const next = { ...screen, ...set };
  for (const [key, items] of Object.entries(patch)) {
    next[key] = Array.isArray(next[key])
      ? Object.assign([...next[key]], items)
      : Object.fromEntries(Object.entries({ ...next[key], ...items }).filter(([, item]) => item));
  }
  return /** @type {Screen} */ (next);
}
