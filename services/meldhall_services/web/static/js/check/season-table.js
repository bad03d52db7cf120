/** A season's table, from the finishes that it has counted. Points are whole hundredths. */

/** @typedef {{player: number, member: number | null, name: string, place: number, wins: string, disqualified: boolean}} Finish */
/** @typedef {{by?: "place" | "match", places?: number[], win?: number, coming?: number, best?: number | null}} Scoring */

/**
 * Best first, and equals by number. If a member has two finishes in an event, the first counts.
 * @param {Scoring} scoring @param {Finish[][]} events those that count, with each member as they are now numbered
 */
export function seasonTable(scoring, events) {
  /** @type {Map<number, number[]>} */
  const awards = new Map();
  for (const finishes of events) {
    /** @type {Map<number, number>} */
    const sharing = new Map();
    for (const { place } of finishes) sharing.set(place, (sharing.get(place) ?? 0) + 1);
    const awarded = new Set();
    for (const finish of finishes) {
      const { member, place } = finish;
      if (!member || awarded.has(member)) continue;
      awarded.add(member);
      const points = pointsOf(scoring, finish, Number(sharing.get(place)), finishes.length);
      awards.set(member, [...(awards.get(member) ?? []), points]);
    }
  }
  const rows = [...awards].map(([member, own]) => {
    const best = own.sort((a, b) => b - a).slice(0, scoring.best ?? undefined);
    return { member, place: 0, hundredths: sum(best) };
  });
  rows.sort((a, b) => b.hundredths - a.hundredths || a.member - b.member);
  rows.forEach((row, index) => {
    row.place = rows[index - 1]?.hundredths === row.hundredths ? rows[index - 1].place : index + 1;
  });
  return rows;
}

/** @param {Scoring} scoring @param {Finish} finish @param {number} sharing its place @param {number} field all who came */
function pointsOf({ by, places = [], win = 1, coming = 0 }, { place, wins, disqualified }, sharing, field) {
  if (disqualified) return 0;
  const [won, divisor = 1n] = wins.split("/").map(BigInt);
  if (by === "match") return 100 * coming + hundredths(won * BigInt(win), divisor);
  const taken = places.slice(place - 1, place - 1 + sharing);
  if (places.length) return 100 * coming + hundredths(BigInt(sum(taken)), BigInt(sharing));
  return 100 * (coming + field - place + 1) - 50 * (sharing - 1);
}

/** Halves go up, below zero too. @param {bigint} points @param {bigint} divisor */
function hundredths(points, divisor) {
  const [above, below] = [200n * points + divisor, 2n * divisor];
  return Number(above / below) - Number(above % below < 0n);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}
