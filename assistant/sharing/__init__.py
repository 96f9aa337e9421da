"""Households: who shares a ledger, and what they have done in it."""
