// Unpacks gzip (RFC 1951 and 1952), since iOS before 16.4 and Firefox before 113 cannot.

const HEADER_BYTES = 10; // Python writes no optional fields
const END_OF_BLOCK = 256;
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const FIXED_LITERALS = new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280);
const FIXED_DISTANCES = new Uint8Array(30).fill(5);

/**
 * A Huffman code as a table. The next bits of the input index `16 * symbol + length of its code`.
 * @param {Uint8Array} lengths Of each symbol's code.
 */
function tableOf(lengths) {
  const longest = Math.max(...lengths);
  const table = new Uint16Array(1 << longest);
  for (let length = 1, code = 0; length <= longest; length++, code <<= 1) {
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] !== length) continue;
      let reversed = 0;
      for (let bit = 0; bit < length; bit++) reversed = (reversed << 1) | ((code >> bit) & 1);
      for (let at = reversed; at < table.length; at += 1 << length) table[at] = 16 * symbol + length;
      code++;
    }
  }
  return table;
}

/** Throws if the input is damaged so that it cannot be read. @param {Uint8Array} input */
export function gunzip(input) {
  const size = new DataView(input.buffer, input.byteOffset).getUint32(input.length - 4, true);
  const output = new Uint8Array(size);
  let position = 8 * HEADER_BYTES; // in bits
  let written = 0;

  /** At least the next 17 bits. */
  function peek() {
    const at = position >> 3;
    if (at >= input.length) throw new Error("The packed data ends early.");
    return (input[at] | (input[at + 1] << 8) | (input[at + 2] << 16)) >> (position & 7);
  }

  /** @param {number} count */
  function bits(count) {
    const value = peek() & ((1 << count) - 1);
    position += count;
    return value;
  }

  /** @param {Uint16Array} table */
  function symbol(table) {
    const entry = table[peek() & (table.length - 1)];
    if (!entry) throw new Error("The packed data is damaged.");
    position += entry & 15;
    return entry >> 4;
  }

  /** `group` codes share each number of extra bits. @param {number} code @param {number} group */
  function ranged(code, group) {
    const extra = Math.floor(code / group) - 1;
    return extra < 1 ? code : ((group + (code % group)) << extra) + bits(extra);
  }

  function readCodeLengths() {
    const [literals, distances, given] = [bits(5) + 257, bits(5) + 1, bits(4) + 4];
    const ofLengths = new Uint8Array(LENGTH_ORDER.length);
    for (const each of LENGTH_ORDER.slice(0, given)) ofLengths[each] = bits(3);
    const [table, lengths] = [tableOf(ofLengths), new Uint8Array(literals + distances)];
    for (let at = 0; at < lengths.length; ) {
      const code = symbol(table);
      const times = code < 16 ? 1 : code === 16 ? 3 + bits(2) : code === 17 ? 3 + bits(3) : 11 + bits(7);
      lengths.fill(code < 16 ? code : code === 16 ? lengths[at - 1] : 0, at, at + times);
      at += times;
    }
    return [lengths.subarray(0, literals), lengths.subarray(literals)];
  }

  /** @param {Uint8Array[]} lengths */
  function inflateBlock(lengths) {
    const [literals, distances] = lengths.map(tableOf);
    for (let code = symbol(literals); code !== END_OF_BLOCK; code = symbol(literals)) {
      if (code < END_OF_BLOCK) {
        output[written++] = code;
        continue;
      }
      const end = written + (code === 285 ? 258 : 3 + ranged(code - 257, 4));
      const distance = 1 + ranged(symbol(distances), 2);
      for (; written < end; written++) output[written] = output[written - distance];
    }
  }

  function copyBlock() {
    position = (position + 7) & ~7;
    const length = bits(16);
    const start = (position >> 3) + 2; // after the length's complement
    output.set(input.subarray(start, start + length), written);
    written += length;
    position = 8 * (start + length);
  }

  for (let isLast = 0; !isLast; ) {
    isLast = bits(1);
    const kind = bits(2);
    if (kind === 0) copyBlock();
    else inflateBlock(kind === 1 ? [FIXED_LITERALS, FIXED_DISTANCES] : readCodeLengths());
  }
  return output;
}
