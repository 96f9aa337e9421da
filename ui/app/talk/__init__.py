"""The conversation, with the balances and the memories behind it."""
