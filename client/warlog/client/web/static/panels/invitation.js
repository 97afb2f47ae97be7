// The code for a friend's camera, and the address for those who would rather type.

import { svgShape } from "../board/palette.js";
import { h } from "../dom.js";
import { openDialog } from "./dialogs.js";

/** @import { Invitation } from "schema" */
/** @import { Screen } from "../screen.js" */

const MARGIN = 3;

/** @param {Invitation} invitation */
export function qrCode({ qr }) {
  const modules = qr.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const side = qr.length + 2 * MARGIN;
  const frame = { class: "qr", viewBox: `${-MARGIN} ${-MARGIN} ${side} ${side}`, role: "img" };
  return svgShape("svg", { ...frame, "aria-label": "QR code" }, [svgShape("path", { d: modules.join("") })]);
}

/** @param {Invitation} invitation @param {string} advice It leads up to the address. */
export function howToJoin({ address, warning }, advice) {
  return h("p", "", h("span", "quiet", `${warning || advice} `), h("b", "note", address));
}

/** @param {Screen["invitation"]} invitation */
export function invitationCard(invitation) {
  if (!invitation) return null;
  const how = howToJoin(invitation, "To join, point a camera here. Or ask to be let in at");
  return h("section", "card invitation", qrCode(invitation), how);
}

/** The link is there to copy, for a friend who is not in the room. @param {Screen["invitation"]} invitation */
export function openInvitation(invitation) {
  const text = h("input", { value: invitation?.link, readOnly: true, ariaLabel: "The invitation's link" });
  text.onfocus = () => text.select();
  const note = h("p", "quiet", "Whoever has this code or link can join the group. It lasts up to 12 hours.");
  openDialog("Invite a friend", () => [h("div", "enlarged", invitationCard(invitation)), text, note]);
}
