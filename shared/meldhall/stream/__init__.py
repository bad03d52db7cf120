"""What all streams share: events, commands, refusals, histories, and the description of a type of stream. Internal."""
