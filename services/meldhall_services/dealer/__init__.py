"""The dealer opens tables, runs the fair-deal ceremony, deals and reshuffles."""
