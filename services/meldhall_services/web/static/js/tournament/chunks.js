/** A list cut into pages or columns. @template T @param {T[]} items @param {number} size */
export function chunks(items, size) {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}
