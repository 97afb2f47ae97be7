// What a chat keeps over a reload: the draft, who hears it, how far it was read, and what is on its way.

/** @typedef {[label: string, key: string]} Audience */
/**
 * @typedef {object} Outgoing A message that has not yet been seen among the chat's lines.
 * @property {string} text
 * @property {Audience} to
 * @property {string} after The key of the last line when it was sent.
 * @property {"sending" | "failed" | "in the draft"} stage
 */
/** @typedef {{ draft: string, audience: Audience, readUpTo: string, outbox: Outgoing[] }} ChatMemory */

const ITEM = "warlog-chats";
const KEPT_CHATS = 8;

/** @type {Audience} */
export const EVERYONE = ["all", ""];

/** They outlast a change of page even with storage blocked. @type {Map<string, ChatMemory>} */
const inUse = new Map();

/** The oldest first. @returns {[string, ChatMemory][]} */
function storedChats() {
  try {
    return [...new Map(JSON.parse(localStorage.getItem(ITEM) ?? "[]"))];
  } catch {
    return [];
  }
}

/** @param {string} chat Names the game, and who talks in it. */
export function recall(chat) {
  const memory = inUse.get(chat) ?? {
    draft: "",
    audience: EVERYONE,
    readUpTo: "",
    outbox: [],
    ...new Map(storedChats()).get(chat),
  };
  inUse.set(chat, memory);
  return memory;
}

/** @param {string} chat */
export function remember(chat) {
  const chats = [...storedChats().filter(([other]) => other !== chat), [chat, recall(chat)]];
  try {
    localStorage.setItem(ITEM, JSON.stringify(chats.slice(-KEPT_CHATS)));
  } catch {
    // Only a reload needs it.
  }
}
