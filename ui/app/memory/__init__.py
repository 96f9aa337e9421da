"""What Quipu remembers, where it heard it, and what it believed before."""
