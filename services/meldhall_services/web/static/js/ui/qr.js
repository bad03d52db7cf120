/**
 * A link as a QR code (ISO/IEC 18004: byte mode, level L, mask 0). It is made here and not by the server, because a
 * link to another device holds a player's key and randomness, which the server must not learn.
 */

/** For versions 1 to 20: the blocks of a symbol, and the bytes of error correction in each. */
const BLOCKS = [1, 1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 4, 6, 6, 6, 6, 7, 8];
const CORRECTION = [7, 10, 15, 20, 26, 18, 20, 24, 30, 18, 20, 24, 26, 30, 22, 24, 28, 30, 28, 28];
const FORMAT = 0b111011111000100; // level L and mask 0, with their check bits
const MARGIN = 4;

/** Rows of modules: true is dark, and null is still free. @typedef {(boolean | null)[][]} Grid */

/** An SVG as a `data:` address, or null for a text of more than 858 bytes. @param {string} text */
export function qrImage(text) {
  const grid = qrModules(text);
  if (!grid) return null;
  const side = grid.length + 2 * MARGIN;
  const path = grid.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x + MARGIN} ${y + MARGIN}h1v1h-1z` : "")));
  const shapes = `<path fill="#fff" d="M0 0h${side}v${side}H0z"/><path d="${path.join("")}"/>`;
  const image = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${side} ${side}">${shapes}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(image)}`;
}

/** The smallest symbol that holds the text. @param {string} text */
function qrModules(text) {
  const bytes = [...new TextEncoder().encode(text)];
  for (let version = 1; version <= BLOCKS.length; version++) {
    const grid = patterns(version);
    const [blocks, correction] = [BLOCKS[version - 1], CORRECTION[version - 1]];
    const room = (grid.flat().filter((module) => module === null).length >> 3) - blocks * correction;
    const data = dataBytes(bytes, version);
    if (data.length > room) continue;
    const padding = Array.from({ length: room - data.length }, (_, at) => (at % 2 ? 0x11 : 0xec));
    place(grid, interleaved([...data, ...padding], blocks, correction));
    return grid;
  }
  return null;
}

/** @param {number} value @param {number} width */
function bits(value, width) {
  return value.toString(2).padStart(width, "0");
}

/** The mode, the length, the bytes and the terminator. @param {number[]} bytes @param {number} version */
function dataBytes(bytes, version) {
  const width = version < 10 ? 8 : 16;
  const all = `0100${bits(bytes.length % 2 ** width, width)}${bytes.map((byte) => bits(byte, 8)).join("")}0000`;
  return (all.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2));
}

/** @param {number[]} data @param {number} count of blocks, whose last few are a byte longer @param {number} correction */
function interleaved(data, count, correction) {
  const rest = [...data];
  const blocks = Array.from({ length: count }, (_, at) => rest.splice(0, Math.floor(rest.length / (count - at))));
  const woven = (/** @type {number[][]} */ rows) =>
    rows[count - 1].flatMap((_, at) => rows.flatMap((row) => row[at] ?? []));
  return [...woven(blocks), ...woven(blocks.map((block) => reedSolomon(block, correction)))];
}

/** @param {number[]} block @param {number} length */
function reedSolomon(block, length) {
  let divisor = [1];
  for (let root = 1; divisor.length <= length; root = product(root, 2)) {
    divisor = [...divisor, 0].map((term, at, terms) => term ^ product(terms[at - 1] ?? 0, root));
  }
  let remainder = Array(length).fill(0);
  for (const byte of block) {
    remainder = remainder.map((_, at, terms) => (terms[at + 1] ?? 0) ^ product(divisor[at + 1], byte ^ terms[0]));
  }
  return remainder;
}

/** In GF(256). @param {number} a @param {number} b */
function product(a, b) {
  let sum = 0;
  for (let bit = 7; bit >= 0; bit--) sum = (sum << 1) ^ ((sum >> 7) * 0x11d) ^ (((b >> bit) & 1) * a);
  return sum;
}

/** All of a symbol but its data. @param {number} version @returns {Grid} */
function patterns(version) {
  const size = 17 + 4 * version;
  /** @type {Grid} */
  const grid = Array.from({ length: size }, () => Array(size).fill(null));
  /** @param {number} x @param {number} y @param {boolean[]} dark by distance from the middle */
  const rings = (x, y, dark) => {
    for (const [row, modules] of grid.entries()) {
      for (const column of modules.keys()) {
        modules[column] = dark[Math.max(Math.abs(column - x), Math.abs(row - y))] ?? modules[column];
      }
    }
  };
  const finder = [true, true, false, true, false];
  rings(3, 3, finder);
  rings(size - 4, 3, finder);
  rings(3, size - 4, finder);
  const count = version === 1 ? 0 : Math.floor(version / 7) + 2;
  const step = 2 * Math.ceil((size - 13) / (2 * (count - 1)));
  const centres = Array.from({ length: count }, (_, at) => (at ? size - 7 - (at - 1) * step : 6));
  for (const x of centres) for (const y of centres) if (grid[y][x] === null) rings(x, y, [true, false, true]);
  for (let at = 8; at < size - 8; at++) grid[6][at] = grid[at][6] = at % 2 === 0;

  for (let at = 0; at < 15; at++) {
    const dark = Boolean((FORMAT >> at) & 1);
    grid[at < 6 ? at : at < 8 ? at + 1 : size - 15 + at][8] = dark;
    grid[8][at < 8 ? size - 1 - at : at === 8 ? 7 : 14 - at] = dark;
  }
  grid[size - 8][8] = true;
  if (version < 7) return grid;
  let check = version;
  for (let at = 0; at < 12; at++) check = (check << 1) ^ ((check >> 11) * 0x1f25);
  for (let at = 0; at < 18; at++) {
    const [far, near] = [size - 11 + (at % 3), Math.floor(at / 3)];
    grid[far][near] = grid[near][far] = Boolean((((version << 12) | check) >> at) & 1);
  }
  return grid;
}

/** Two columns at a time from the right, up and down in turn. @param {Grid} grid @param {number[]} bytes */
function place(grid, bytes) {
  const stream = bytes.map((byte) => bits(byte, 8)).join("");
  const rows = [...grid.keys()];
  let next = 0;
  for (let right = grid.length - 1; right > 0; right -= right === 8 ? 3 : 2) {
    for (const y of rows.reverse()) {
      for (const x of [right, right - 1]) grid[y][x] ??= (stream[next++] === "1") !== ((x + y) % 2 === 0);
    }
  }
}
