"""The terminal app. `shell` paints first; everything that needs the assistant is imported after that."""
