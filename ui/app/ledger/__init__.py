"""The table of entries, and the forms that change it."""
