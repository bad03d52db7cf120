// Short names for the shapes of the tournament API, and the type of a tab's pane.

type BracketColumn = Schemas["BracketColumn"];
type Bye = Schemas["ByeView"];
type Crosstable = Schemas["Crosstable"];
type Entrant = Schemas["PlayerView"];
type Fixture = Schemas["FixtureView"];
type LiveFixture = Schemas["LiveTable"];
type LiveRound = Schemas["LiveRound"];
type Me = Schemas["Me"];
type NextRound = Schemas["NextRound"];
type Note = Schemas["NoteView"];
type Onward = Schemas["Onward"];
type Outing = Schemas["OutingView"];
type Overview = Schemas["Overview"];
type PersonalLink = Schemas["PersonalLink"];
type Plan = Schemas["PlanView"];
type Presence = Schemas["AttendanceView"];
type Preview = Schemas["Preview"];
type Round = Schemas["RoundView"];
type Scorecard = Schemas["ScorecardView"];
type ScoreReport = Schemas["ReportView"];
type Side = Schemas["SideView"];
type Standing = Schemas["StandingView"];
type TournamentSummary = Schemas["TournamentSummary"];

type Attendance = Entrant["attendance"];
type Format = Plan["format"];
type Named = Pick<Entrant, "player" | "name">;
type Progress = Overview["status"];

interface Pane {
  label: string;
  draw: () => Child;
}
