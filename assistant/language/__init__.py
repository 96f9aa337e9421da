"""Words to commands, by pure functions. `parser.py` is the way in, and lists the stages."""
