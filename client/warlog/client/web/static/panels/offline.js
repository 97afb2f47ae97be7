// Says that the connection is missing, and what to do about it.

import { h } from "../dom.js";

/** @import { Connection } from "../connection.js" */

const ADVICE = {
  unreachable:
    "The server does not answer. Check that warlog is running, and that this device is on " +
    "the host's network. This page keeps trying.",
  blocked:
    "The server answers, but the game's connection (a WebSocket) does not get through. " +
    "Turn off any VPN, proxy or iCloud Private Relay, or try another browser.",
};

export function offlineSign() {
  const sign = h("p", { className: "offline", role: "alert", hidden: true });
  document.body.append(sign);

  /** @param {Connection} connection @param {boolean} isNeeded Whether the page is of no use without it. */
  return ({ online, trouble, screen }, isNeeded) => {
    const firstLine = document.getElementById("status"); // until there has been a page
    const seat = screen.seated?.length ? " Your seat is kept." : "";
    const text = firstLine
      ? (trouble && ADVICE[trouble]) || "Connecting…"
      : `Reconnecting…${seat}${trouble === "blocked" ? ` ${ADVICE.blocked}` : ""}`;
    const line = firstLine ?? sign;
    if (line.textContent !== text) line.textContent = text; // or a screen reader would repeat it
    sign.hidden = online || !isNeeded || Boolean(firstLine);
  };
}
