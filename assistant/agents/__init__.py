"""What other assistants may do with a user's memory, and what has to wait for the user."""
