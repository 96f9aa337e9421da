"""Tells what is worth keeping from chatter."""

from assistant.language.facts.claims import Claim
from assistant.language.facts.words import content

_LASTING = frozenset({"~taste", "~allergy", "~fear", "~speak", "~want", "~play", "~eat", "~drink"})
_VAGUE = ("it", "its", "that", "this", "you", "there", "they", "he", "she", "what")


def is_chatter(claim: Claim) -> bool:
    """ "ok", "hmm let me think", "I'm tired", "nice weather"."""
    told = [word for word in content(claim.words) if not word.among("passing")]
    if not told or claim.text.endswith("?"):
        return True
    about_speaker = (claim.mine and bool(claim.verb)) or any(word.low == "we" for word in claim.subject)
    placed = claim.gives in ("when", "where") and bool(claim.topic)
    return len(told) < 2 and not about_speaker and not placed


def is_fact(claim: Claim) -> bool:
    """It says something of somebody or something in particular. The rest is only something mentioned."""
    if is_chatter(claim) or not claim.subject or all(word.low in _VAGUE for word in claim.subject):
        return False
    return bool(claim.verb or content(claim.value)) and bool(claim.topic or content(claim.value))


def is_firm(claim: Claim) -> bool:
    """Sure enough to be drawn, unasked, out of other talk: a known attribute of somebody or something."""
    if not is_fact(claim) or not claim.verb or not content(claim.value) or len(claim.words) > 24:
        return False
    if any(word.low in ("if", "would", "might", "maybe", "could", "should") for word in claim.words):
        return False
    if any(word.low in _VAGUE for word in (*claim.subject, *claim.value[:1])) or (
        not content(claim.subject) and not claim.mine
    ):
        return False
    lasting = any(word.senses & _LASTING or word.means("single") for word in claim.verb if not word.low.endswith("ed"))
    diet = any("~diet" in word.kinds for word in content(claim.value)[:1])
    return lasting or diet or (claim.single and not content(claim.verb))
