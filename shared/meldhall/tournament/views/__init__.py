"""A tournament as pages, terminals and spreadsheets show it."""
