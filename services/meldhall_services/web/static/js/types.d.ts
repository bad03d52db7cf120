// The API's shapes, as far as the pages read them. /openapi.json has them whole.

type Card = string;
type Groups = Card[][];
type OptionValue = number | boolean | string;
type Child = Node | string | number | false | null | undefined | Child[];

interface GameOption {
  name: string;
  kind: "number" | "choice" | "switch";
  default: OptionValue;
  minimum: number | null;
  maximum: number | null;
  choices: OptionValue[];
  explanation: string;
  unless: { option: string; value: OptionValue; default: OptionValue } | null;
}

interface Game {
  name: string;
  title: string;
  summary: string;
  min_players: number;
  max_players: number;
  options: GameOption[];
}

interface Entry {
  stream: string;
  seq: number;
  at: number;
  by: string;
  type: string;
  v: number;
  data: Json;
  hash: string;
  key?: string;
  sig?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: JSON from the server, whose shape the reader knows
type Json = any;

interface Player {
  name: string;
  bot: string | null;
}

interface SeatView extends Player {
  sat: boolean;
  entropy: "none" | "committed" | "revealed";
  left: boolean;
  exit: string | null;
}

interface Spot {
  holds: number;
  out?: "not_dealt" | "dropped" | "wrong_declaration" | "folded";
  played?: number;
  ante?: number;
  bonus?: number;
  raised?: boolean;
}

interface Board {
  phase: "offer" | "draw" | "play" | "wall" | "knock" | "bet" | "raise" | "over";
  spots: Spot[];
  dealer: number | null;
  stock: number;
  pile: Card[];
  melds: Groups;
  spread?: boolean;
  taken?: Card;
  wild?: Card;
  knock_limit?: number;
  house?: number;
  drop_cost?: number;
}

interface Arrangement {
  melds: Groups;
  deadwood: Card[];
  count: number;
}

interface Line extends Arrangement {
  seat: number | null;
  laid_off: Card[];
  terms: [string, number][];
}

interface Score {
  hand: number;
  outcome: string;
  winner: number | null;
  points: number[];
  sheet: Line[];
  wild: Card | null;
  wrong_declarations: { seat: number; melds: Groups; unmelded: Groups; reason: string }[];
}

interface Ending {
  how: string;
  headline: string;
  detail: string | null;
  label: string | null;
  winners: number[];
  places: number[] | null;
  totals: number[];
  seats: (string | null)[];
}

interface View {
  id: string;
  seq: number;
  now: number;
  status: "seating" | "playing" | "ended";
  stage: "sit" | "reveal" | "deal" | "move" | "reshuffle" | "score" | "over" | "ended";
  rules: string;
  options: Record<string, OptionValue>;
  tournament: string | null;
  seats: SeatView[];
  seat: number | null;
  to_move: number | null;
  awaited: number[];
  totals: number[];
  hand_number: number;
  hand: Card[];
  legal: string[];
  arrangement: Arrangement | null;
  board: Board | null;
  exposed: { hands: Groups; house: Card[]; stock: Card[] } | null;
  arrangements: (Arrangement | null)[] | null;
  score: Score | null;
  places: number[] | null;
  clock: { turn: number; bank: number; banks_ms: number[]; time_outs: number[]; most_time_outs: number } | null;
  deadline: number | null;
  paused_at: number | null;
  abandons_at: number | null;
  ruling: { type: string; seat: number | null; author: string; reason: string } | null;
  broadcast: { delay: number; behind_ms: number; waiting: boolean; first_deal_at: number | null } | null;
  ending: Ending | null;
}

interface Frame<V = View> {
  seq: number;
  entries: Entry[];
  view: V;
}

interface TableSummary {
  id: string;
  rules: string;
  status: View["status"];
  seats: Player[];
  hands: number;
  totals: number[];
  places: number[] | null;
  tournament: string | null;
  ended_at: number | null;
  ending: Ending | null;
}

interface HandSummary {
  hand: number;
  first_seq: number;
  totals: number[] | null;
  points: number[] | null;
}

interface Replay {
  table: TableSummary;
  seq: number;
  hands: HandSummary[];
  hand: number;
  steps: { entry: Entry; view: View }[];
  tables: TableSummary[];
  file: FileFacts | null;
}

interface FileFacts {
  kind: "log" | "record";
  keys: string[];
  own_key: boolean;
  warnings: string[];
  places: Record<string, { round: number; number: number; annulled: boolean }>;
}

interface Place {
  table: TableSummary;
  seat: number;
  token: string;
  sat: boolean;
  seq: number;
  stage: View["stage"];
  awaited: number[];
  paused: boolean;
  abandons_at: number | null;
}

/** With the token of the tournament's player, if that led to it. */
type OwnPlace = Place & { player?: string };

interface Holding {
  token: string;
  over: boolean;
  place: Place | null;
}

interface Holdings {
  now: number;
  items: Holding[];
}

interface Invited {
  name: string;
  invitation?: string;
  link?: string;
}
