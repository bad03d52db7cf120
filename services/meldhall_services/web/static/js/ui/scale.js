/** The marks on a chart's axis. */

/** A few round numbers that span these. @param {number} low @param {number} high */
export function roundMarks(low, high) {
  const rough = Math.max((high - low) / 4, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: Math.max(last - first, 1) + 1 }, (_, index) => (first + index) * step || 0);
}
