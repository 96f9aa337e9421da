"""What each command does inside the turn's transaction, and what Quipu says about it."""
