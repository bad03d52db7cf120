/** On the table a joker is a plain `X`, whose place tells what it stands for. A move names it, as in `X=7h`. */

export const JOKER = "X";

const LINE = "A23456789TJQKA";

/** The card as it is held. @param {Card} card */
export function unnamed(card) {
  return /^X=[A2-9TJQK][cdhs]$/.test(card) ? JOKER : card;
}

/** A meld with each joker of a run named. Cards that are no such run come back as they are. @param {Card[]} meld */
export function named(meld) {
  const place = meld.findIndex((card) => /^[2-9TJQK][cdhs]$/.test(card)); // an ace could be at either end
  if (place < 0) return meld;
  const start = LINE.indexOf(meld[place][0]) - place;
  const run = [...LINE.slice(Math.max(start, 0), start + meld.length)].map((rank) => rank + meld[place][1]);
  if (run.length !== meld.length || meld.some((card, at) => card !== JOKER && card !== run[at])) return meld;
  return meld.map((card, at) => (card === JOKER ? `${JOKER}=${run[at]}` : card));
}

/** The cards of a `laid_off` entry, with its jokers named. @param {{cards: Card[], stands_for?: Card[]}} data */
export function namedLayOff({ cards, stands_for = [] }) {
  const names = [...stands_for];
  return cards.map((card) => (card === JOKER && names.length ? `${JOKER}=${names.shift()}` : card));
}
