/** What the pages call the house bots, by their names in the API. */

export const HOUSE_BOTS = new Map([
  ["strong", "Strong bot"],
  ["master", "Master bot"],
  ["greedy", "Casual bot"],
  ["random", "Random bot"],
]);
