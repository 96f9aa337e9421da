"""Rules: a typed action, kept beside the words that taught it."""

from datetime import date
from decimal import Decimal
from typing import Literal

from assistant.commands.frozen import frozen
from assistant.commands.money import Share


@frozen
class Follows:
    """A split that goes by who is in a circle on the entry's date."""

    circle: str  # A label, such as "roommates", or a group's name.
    whole: bool = True  # It is for all of them, and so for newcomers too.


@frozen
class SplitLike:
    shares: tuple[Share, ...]
    kind: Literal["split"] = "split"
    follows: Follows | None = None


@frozen
class PaidBy:
    person: str
    kind: Literal["payer"] = "payer"


@frozen
class InCurrency:
    currency: str
    kind: Literal["currency"] = "currency"


@frozen
class CountsAs:
    """The subject (a shop, say) belongs to this category, which may be one of the user's own."""

    category: str
    kind: Literal["alias"] = "alias"


@frozen
class AskAbove:
    amount: Decimal
    currency: str | None = None  # None is the home currency.
    kind: Literal["threshold"] = "threshold"


@frozen
class LeaveOut:
    person: str
    kind: Literal["exception"] = "exception"


@frozen
class Weigh:
    """In a split that is otherwise equal, this person counts for so many."""

    person: str
    weight: Decimal
    kind: Literal["weight"] = "weight"


@frozen
class Instruction:
    """Not about money: only a language model can follow it."""

    kind: Literal["instruction"] = "instruction"


Action = SplitLike | PaidBy | InCurrency | CountsAs | AskAbove | LeaveOut | Weigh | Instruction


@frozen
class Rule:
    """With neither subject nor category, it applies to everything."""

    words: str
    action: Action
    subject: str = ""
    category: str | None = None
    group: str | None = None
    until: date | None = None  # The last day on which it applies.
    is_shop: bool = False  # The subject is a merchant on a statement, which nothing else is asked to count as.

    @property
    def topic(self) -> str:
        """A newer rule replaces an older one with the same topic."""
        match self.action:
            case LeaveOut(person=detail) | Weigh(person=detail) | AskAbove(currency=detail):
                pass
            case Instruction():
                detail = self.words
            case _:
                detail = None
        about = self.subject if isinstance(self.action, CountsAs) else self.category or self.subject
        return "|".join([self.action.kind, about, self.group or "", detail or "", str(self.until or "")]).casefold()


@frozen
class TeachRule:
    """Keep a rule for later entries. It posts nothing."""

    rule: Rule
    shared: bool = False  # With the household.


@frozen
class ShowRules:
    """Read back these rules, or with None, all of them."""

    rule_ids: tuple[str, ...] | None = None


@frozen
class ForgetRules:
    """Erase rules for good."""

    rule_ids: tuple[str, ...]
