// Encrypts the page's socket. This is the only cryptography that the project writes, because nothing else is
// at hand: a server on a LAN cannot have https:// without a warning, browsers offer no WebCrypto on http://,
// and the pages copy no library. It stops those who listen, but not someone who can alter the page itself.
//
// Each side sends a new X25519 key (RFC 7748). HKDF-SHA-256 (RFC 5869) makes a key for each direction, and
// ChaCha20-Poly1305 (RFC 8439) seals each frame under its number. BigInt does not take constant time, which
// is why a key serves one socket only. The server's half is `transport/page_cipher.py`.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const LABEL = "warlog page socket 1";
const KEY_BYTES = 32;
const TAG_BYTES = 16;
const PIECE_BYTES = 2 ** 15; // a long message comes in frames of this size, and then a shorter one

/** One socket's keys and counters. It throws on a bad key or frame, and must then be dropped. */
export class Cipher {
  #sendKey;
  #receiveKey;
  #sent = 0n;
  #received = 0n;
  #decoder = new TextDecoder();
  #text = "";

  /** @param {Bytes} serverKey */
  constructor(serverKey) {
    const secret = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
    const shared = serverKey.length === KEY_BYTES && x25519(secret, serverKey);
    if (!shared || shared.every((byte) => byte === 0)) throw new Error("Bad key");
    this.publicKey = x25519(secret, toBytes(9n, KEY_BYTES));
    const keys = hkdf(shared, concat(serverKey, this.publicKey), utf8(LABEL), 2 * KEY_BYTES);
    this.#sendKey = keys.slice(0, KEY_BYTES);
    this.#receiveKey = keys.slice(KEY_BYTES);
  }

  /** @param {string} text */
  encrypt(text) {
    return seal(this.#sendKey, toBytes(this.#sent++, 12), utf8(text));
  }

  /** Returns the message that this frame completes, if it completes one. @param {Bytes} frame */
  decrypt(frame) {
    const piece = unseal(this.#receiveKey, toBytes(this.#received++, 12), frame);
    const hasMore = piece.length === PIECE_BYTES;
    const text = this.#text + this.#decoder.decode(piece, { stream: hasMore });
    this.#text = hasMore ? text : "";
    return hasMore ? undefined : text;
  }
}

// X25519

const P = 2n ** 255n - 19n;

/** The Montgomery ladder, with the RFC's names. @param {Bytes} secret @param {Bytes} point */
export function x25519(secret, point) {
  const k = (toNumber(secret) & (2n ** 254n - 8n)) | (2n ** 254n);
  const x1 = toNumber(point) % 2n ** 255n;
  let [x2, z2, x3, z3] = [1n, 0n, x1, 1n];
  for (let t = 254n; t >= 0n; t--) {
    const swap = (k >> t) & 1n;
    if (swap) [x2, z2, x3, z3] = [x3, z3, x2, z2];
    const [a, b, c, d] = [x2 + z2, x2 - z2, x3 + z3, x3 - z3];
    const [aa, bb, da, cb] = [(a * a) % P, (b * b) % P, (d * a) % P, (c * b) % P];
    x3 = (da + cb) ** 2n % P;
    z3 = (x1 * (da - cb) ** 2n) % P;
    x2 = (aa * bb) % P;
    z2 = ((aa - bb) * (aa + 121665n * (aa - bb))) % P;
    if (swap) [x2, z2, x3, z3] = [x3, z3, x2, z2];
  }
  // x2 / z2 is x2 * z2 ** (P - 2).
  for (let exponent = P - 2n; exponent > 0n; exponent >>= 1n) {
    if (exponent & 1n) x2 = (x2 * z2) % P;
    z2 = (z2 * z2) % P;
  }
  return toBytes((x2 + P) % P, KEY_BYTES); // `%` keeps a negative sign
}

// HKDF-SHA-256

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
const FIRST_HASH = Int32Array.from(PRIMES.slice(0, 8), (prime) => (Math.sqrt(prime) % 1) * 2 ** 32);
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => (Math.cbrt(prime) % 1) * 2 ** 32);

/** @param {Bytes} message */
export function sha256(message) {
  const padding = new Uint8Array(63 - ((message.length + 8) % 64));
  const bits = toBytes(BigInt(message.length * 8), 8).reverse();
  const blocks = new DataView(concat(message, Uint8Array.of(0x80), padding, bits).buffer);
  const w = new Int32Array(64);
  let hash = FIRST_HASH;
  for (let start = 0; start < blocks.byteLength; start += 64) {
    for (let i = 0; i < 16; i++) w[i] = blocks.getInt32(start + 4 * i);
    for (let i = 16; i < 64; i++) {
      const s0 = rotateRight(w[i - 15], 7) ^ rotateRight(w[i - 15], 18) ^ (w[i - 15] >>> 3);
      const s1 = rotateRight(w[i - 2], 17) ^ rotateRight(w[i - 2], 19) ^ (w[i - 2] >>> 10);
      w[i] = w[i - 16] + s0 + w[i - 7] + s1;
    }
    let [a, b, c, d, e, f, g, h] = hash;
    for (let i = 0; i < 64; i++) {
      const s0 = rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22);
      const s1 = rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25);
      const t1 = h + s1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + w[i];
      const t2 = s0 + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    }
    const words = [a, b, c, d, e, f, g, h];
    hash = hash.map((word, i) => word + words[i]);
  }
  return new Uint8Array(32).map((_, i) => hash[i >> 2] >>> (24 - 8 * (i % 4)));
}

/** @param {Bytes} key @param {Bytes} message */
function hmac(key, message) {
  const block = new Uint8Array(64);
  block.set(key.length > 64 ? sha256(key) : key);
  const [inner, outer] = [0x36, 0x5c].map((pad) => block.map((byte) => byte ^ pad));
  return sha256(concat(outer, sha256(concat(inner, message))));
}

/** @param {Bytes} secret @param {Bytes} salt @param {Bytes} info @param {number} length */
export function hkdf(secret, salt, info, length) {
  const key = hmac(salt, secret);
  const blocks = [new Uint8Array(0)];
  for (let i = 0; 32 * i < length; i++) blocks.push(hmac(key, concat(blocks[i], info, Uint8Array.of(i + 1))));
  return concat(...blocks).slice(0, length);
}

// ChaCha20-Poly1305

/** The data, XORed with the key's stream from block `first` on.
 * @param {Bytes} key @param {Bytes} nonce @param {number} first @param {Bytes} data */
export function chacha20(key, nonce, first, data) {
  const input = new DataView(concat(utf8("expand 32-byte k"), key, toBytes(BigInt(first), 4), nonce).buffer);
  const state = new Int32Array(16).map((_, i) => input.getInt32(4 * i, true));
  const x = new Int32Array(16);
  const output = new Uint8Array(data.length);
  for (let start = 0; start < data.length; start += 64, state[12]++) {
    x.set(state);
    for (let round = 0; round < 10; round++) {
      for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
      for (let i = 0; i < 4; i++)
        quarterRound(x, i, 4 + ((i + 1) % 4), 8 + ((i + 2) % 4), 12 + ((i + 3) % 4));
    }
    for (let i = 0; i < 64 && start + i < data.length; i++) {
      output[start + i] = data[start + i] ^ ((x[i >> 2] + state[i >> 2]) >>> (8 * (i % 4)));
    }
  }
  return output;
}

/** @param {Int32Array} x @param {number} a @param {number} b @param {number} c @param {number} d */
function quarterRound(x, a, b, c, d) {
  x[a] += x[b];
  x[d] = rotateRight(x[d] ^ x[a], 32 - 16);
  x[c] += x[d];
  x[b] = rotateRight(x[b] ^ x[c], 32 - 12);
  x[a] += x[b];
  x[d] = rotateRight(x[d] ^ x[a], 32 - 8);
  x[c] += x[d];
  x[b] = rotateRight(x[b] ^ x[c], 32 - 7);
}

/** @param {Bytes} key @param {Bytes} message */
export function poly1305(key, message) {
  const r = toNumber(key.subarray(0, 16)) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  const [prime, topBit] = [2n ** 130n - 5n, 2n ** 128n];
  const view = new DataView(message.buffer, message.byteOffset);
  let [sum, at] = [0n, 0];
  for (; at + 16 <= message.length; at += 16) {
    const block = view.getBigUint64(at, true) + (view.getBigUint64(at + 8, true) << 64n) + topBit;
    sum = ((sum + block) * r) % prime;
  }
  if (at < message.length)
    sum = ((sum + toNumber(concat(message.subarray(at), Uint8Array.of(1)))) * r) % prime;
  return toBytes(sum + toNumber(key.subarray(16)), TAG_BYTES);
}

/** @param {Bytes} key @param {Bytes} nonce @param {Bytes} ciphertext @param {Bytes} associated */
function tagOf(key, nonce, ciphertext, associated) {
  const parts = [associated, ciphertext];
  const padded = parts.flatMap((part) => [part, new Uint8Array(-part.length & 15)]);
  const lengths = parts.map((part) => toBytes(BigInt(part.length), 8));
  return poly1305(chacha20(key, nonce, 0, new Uint8Array(KEY_BYTES)), concat(...padded, ...lengths));
}

/** @param {Bytes} key @param {Bytes} nonce @param {Bytes} plaintext */
export function seal(key, nonce, plaintext, associated = new Uint8Array(0)) {
  const ciphertext = chacha20(key, nonce, 1, plaintext);
  return concat(ciphertext, tagOf(key, nonce, ciphertext, associated));
}

/** @param {Bytes} key @param {Bytes} nonce @param {Bytes} sealed */
export function unseal(key, nonce, sealed, associated = new Uint8Array(0)) {
  const [ciphertext, tag] = [sealed.subarray(0, -TAG_BYTES), sealed.subarray(-TAG_BYTES)];
  const difference = tagOf(key, nonce, ciphertext, associated).reduce(
    (or, byte, i) => or | (byte ^ tag[i]),
    0,
  );
  if (difference !== 0 || tag.length !== TAG_BYTES) throw new Error("Bad frame");
  return chacha20(key, nonce, 1, ciphertext);
}

// Bytes. Numbers are little-endian.

/** @param {Bytes} bytes */
const toNumber = (bytes) => bytes.reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);

/** @param {bigint} number @param {number} length */
const toBytes = (number, length) =>
  new Uint8Array(length).map((_, i) => Number((number >> BigInt(8 * i)) & 255n));

/** @param {number} word @param {number} bits */
const rotateRight = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Bytes[]} parts */
function concat(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
