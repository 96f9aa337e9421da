"""What Whisper is told was said just before. It goes on in the same spelling and style, and favours these words."""

from audio.vocabulary import numbers_in

# The amounts are rare ones, and the people pronouns, so that neither is easily taken for what was said.
BEFORE_AN_ENTRY = (
    "I owe you eleven euros. She lent me forty one pounds, he owes me eleven bucks and paid me back. "
    "Yesterday I paid twenty six dollars and ten cents for our lunch, split with you."
)
BEFORE_AN_AMOUNT = "eleven dollars, twenty six, forty one. the amount was"
_PROMPTED_AMOUNTS = (
    "eleven forty one eleven",
    "forty one eleven",
    "twenty six ten",
    "eleven twenty six forty one",
    "twenty six forty one",
)


def repeats_a_prompt(text: str) -> bool:
    """Whether its numbers run as they do in one of these, as when Whisper is given music or noise."""
    numbers = " ".join(numbers_in(text))
    return bool(numbers) and any(amounts.startswith(numbers) for amounts in _PROMPTED_AMOUNTS)
