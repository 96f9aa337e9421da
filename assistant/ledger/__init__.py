"""Money, entries, splits, balances, settling and reports."""
