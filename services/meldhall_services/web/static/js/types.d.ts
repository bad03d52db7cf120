// Short names for the API's shapes, which `npm run types` generates, and the few types that are the pages' own.

type Schemas = import("../../openapi.d.ts").components["schemas"];

type Card = string;
type Groups = Card[][];
type OptionValue = GameOption["default"];
type Child = Node | string | number | false | null | undefined | Child[];

// biome-ignore lint/suspicious/noExplicitAny: JSON from the server, whose shape the reader knows
type Json = any;

type Analysis = Schemas["Analysis"];
type Arrangement = Schemas["Arrangement"];
type BettingRules = Schemas["BettingRules"];
type Board = Schemas["Board"];
type DeclarationRules = Schemas["DeclarationRules"];
type Ending = Schemas["Ending"];
type FileFacts = Schemas["FileFacts"];
type Game = Schemas["Description"];
type GameOption = Schemas["Option"];
type GradedMove = Schemas["GradedMove"];
type HandAnalysis = Schemas["HandAnalysis"];
type HandSummary = Schemas["HandSummary"];
type Holding = Schemas["Holding"];
type Holdings = Schemas["Holdings"];
type Invited = Schemas["Invited"];
type Line = Schemas["Line"];
type OnChannel = Schemas["OnChannel"];
type Place = Schemas["Place"];
type Replay = Schemas["Replay"];
type Score = Schemas["ScoreView"];
type SeatView = Schemas["SeatView"];
type Spot = Schemas["Spot"];
type TableSummary = Schemas["TableSummary"];
type Traits = Schemas["Traits"];
type View = Schemas["View"];

/** The API gives `data` no shape, since that depends on the entry's type. */
type Entry = Omit<Schemas["Entry"], "data"> & { data: Json };

/** As a page gets it: `follow` holds back a frame until one comes with a view. */
type Frame<V = View> = Omit<Schemas["ViewFrame"], "entries" | "view"> & { entries: Entry[]; view: V };

/** `fromFile` says that nobody vouches for what a file says of its players' accounts. */
type Player = Pick<SeatView, "name" | "bot"> &
  Partial<Pick<SeatView, "account" | "bot_account">> & { fromFile?: boolean };

/** With the token of the tournament's player, if that led to it. */
type OwnPlace = Place & { player?: string };
