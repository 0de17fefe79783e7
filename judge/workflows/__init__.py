"""The steps that commands are made of. They yield events, and never print."""
