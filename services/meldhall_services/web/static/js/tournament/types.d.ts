// The tournament API's shapes, as far as the pages read them.

type Format = "swiss" | "round-robin" | "knockout";
type Attendance = "expected" | "present" | "withdrawn" | "disqualified";
type Progress = "registration" | "playing" | "between_rounds" | "finished" | "closed";

interface Plan {
  name: string;
  format: Format;
  rules: string;
  options: Record<string, OptionValue>;
  seats: number;
  rounds: number | null;
  cycles: number;
  cut: number | null;
  tiebreaks: string[];
  check_in: boolean;
  absentees_last: boolean;
  clock: { turn: number; bank: number } | null;
  waits: { sit: number };
}

interface NextRound {
  round: number;
  format: Format;
  status: "too_few_players" | "unpaired" | "pairing" | "paired";
  offer: number | null;
  starts_at: number | null;
}

interface Overview {
  id: string;
  seq: number;
  now: number;
  status: Progress;
  plan: Plan;
  settings: { joining: boolean; auto_start: boolean; auto_close: boolean; intermission: number };
  paused: boolean;
  players: number;
  present: number;
  round: number;
  rounds: number;
  tables: number;
  tables_left: number;
  next: NextRound | null;
  seating: number;
  notes: number;
  cut_short: boolean;
  level_rule: string | null;
  winners: string[];
  hash: string;
  key: string | null;
}

interface TournamentSummary extends Pick<Overview, "id" | "status" | "players" | "round" | "rounds" | "winners"> {
  name: string;
  format: Format;
  rules: string;
  created_at: number;
}

interface Named {
  player: number;
  name: string;
}

interface Entrant extends Named {
  rating: number | null;
  bot: string | null;
  attendance: Attendance;
  claimed: boolean;
  byes: { round: number; points: number }[];
  out: { code: "not_drawn" | "missed_cut" | "knocked_out"; text: string } | null;
}

interface Outing {
  how: "played" | "forfeit_win" | "no_show" | "bye" | "requested_bye" | "missed" | "playing";
  points: number;
  table: string | null;
  number: number | null;
  opponents: number[];
}

interface Standing extends Named {
  place: number;
  attendance: Attendance;
  score: number;
  penalty: number;
  tiebreaks: { total: number | null; terms: (number | null)[]; dropped: number | null }[];
  rounds: Outing[];
  absentee: boolean;
}

interface Crosstable {
  tiebreaks: string[];
  rounds: Format[];
  players: number;
  rows: Standing[];
}

interface Side extends Named {
  total: number | null;
  place: number | null;
  points: number | null;
  absent: boolean;
}

interface Onward {
  winner: number;
  player: number;
  text: string;
  plain: boolean;
}

interface Fixture {
  round: number;
  number: number;
  table: string | null;
  seats: Side[];
  finished: boolean;
  corrected: boolean;
  paused: boolean;
  onward: Onward | null;
  rematches: number[][];
  ending: Ending | null;
}

interface Bye extends Named {
  points: number;
  requested: boolean;
  again: boolean;
}

interface Round {
  round: number;
  format: Format;
  status: "offered" | "playing" | "ended";
  offer: number | null;
  started_at: number | null;
  time_called: boolean;
  tables: Fixture[];
  byes: Bye[];
}

interface LiveFixture {
  number: number;
  table: string;
  stage: "opening" | View["stage"];
  seats: (Named & { bot: string | null; sat: boolean; awaited: boolean; left: boolean; total: number | null })[];
  hand_number: number;
  paused: boolean;
  since: number | null;
  deadline: number | null;
  unreadable: boolean;
}

interface LiveRound {
  now: number;
  tables: LiveFixture[];
}

interface BracketColumn {
  round: number | null;
  lines: ((Named & { seed: number; table: string | null; total: number | null; mark: string | null }) | null)[];
  onward: (Onward | null)[];
  dropped: boolean;
  note: string | null;
}

interface Note {
  seq: number;
  at: number;
  text: string;
  changes: string[];
  author: string | null;
  reason: string | null;
}

interface Preview {
  changes: string[];
  upsets: { code: string; text: string; ask: boolean }[];
}

interface Me {
  tournament: Overview;
  player: Entrant;
  whereabouts: { round: number; offered: boolean; table: Fixture | null; bye: Bye | null } | null;
  seat: { table: string; token: string; open: boolean } | null;
}

interface PersonalLink extends Named {
  claimed: boolean;
  link: string;
  qr: string;
}

interface Pane {
  label: string;
  draw: () => Child;
}
