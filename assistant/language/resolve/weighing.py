"""Whether a reading is sure enough to act on. A rival matters only if it could change what is done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.commands.context import Context
from assistant.commands.dialogue import Ask, Cancel, Decline, Say
from assistant.commands.frame import Rival
from assistant.commands.memory import Remember
from assistant.commands.questions import Request
from assistant.english.categories import key_words
from assistant.english.lexicon import is_mostly_unknown, wordlist
from assistant.english.numbers import figures_in
from assistant.language.resolve.doubts import is_misheard, offered
from assistant.language.resolve.effects import effect_of, is_personal, is_report, moves_money
from assistant.language.resolve.misheard_facts import fact_put_right
from assistant.language.resolve.request import resolve
from assistant.language.resolve.scope import Commands
from assistant.language.resolve.sense import sense_of
from assistant.language.resolve.talk import reply

# The probability of other outcomes above which a reading is offered. Higher posts more, right and wrong alike.
MOST_DOUBT = 0.3
_MOST_DOUBT_WITH_NO_FIGURE = 0.2
_MOST_DOUBT_WITH_NO_ENTRY = 0.6  # A rule or a label is read back, and moves nothing yet.
_WORTH_OFFERING = 0.25  # Of a rival that moves money, where the best reading does nothing.
_FAINT = 0.2  # Of another act. Words that make no sense as one act seldom mean a far-fetched one.
_MOST_CHANGES = 2
_LISTS = {"turn", "people", "groups", "bills", "reminders", "budgets"}
_WH_QUESTION = re.compile(r"(?i)(?:^|[.!] )(?:(?:how|what)(?! about| if)|who|which|if i)\b[^.!?]*\?$")
_OF_MONEY = {"expense", "loan", "payment"}


@dataclass(frozen=True)
class _Candidate:
    request: Request
    commands: Commands
    sense: float
    rival: Rival | None = None

    @property
    def weight(self) -> float:
        """Beside that of the reading that it is a rival to."""
        return self.sense * (self.rival.probability / (1 - min(self.rival.probability, 0.5)) if self.rival else 1)

    @property
    def acts(self) -> set[str]:
        return {frame.act for frame in self.request.frames}

    def says_less_than(self, other: "_Candidate") -> bool:
        mine, theirs = (sum(len(frame.slots) for frame in each.request.frames) for each in (self, other))
        return self.acts == other.acts and mine < theirs

    def chance_against(self, other: "_Candidate") -> float:
        return self.weight / (self.weight + other.weight)


def weighed(request: Request, rivals: Sequence[Rival], context: Context) -> Commands:
    """The commands of the reading that makes most sense if they are sure, or else that reading offered for a yes."""
    best, passed_over = _candidate(request, context), []
    for changes in range(_MOST_CHANGES + 1):
        others = [_candidate(replace(request, frames=rival.frames), context, rival) for rival in rivals]
        fit = (other for other in others if _may_replace(other, best, context))
        better = max(fit, key=lambda other: other.weight, default=best)
        if better.weight <= best.weight or not better.rival or changes == _MOST_CHANGES:
            break
        passed_over.append((best, best.chance_against(better)))
        seen = [each.request.frames for each, _ in passed_over]
        best, rivals = replace(better, rival=None), [each for each in better.rival.rivals() if each.frames not in seen]
    chances = [*passed_over, *((other, other.chance_against(best)) for other in others)]
    if not (effect := effect_of(best.commands, context)):
        corrected = fact_put_right(request, context)
        return (corrected,) if corrected else _when_nothing_is_done(best, chances, context)
    if len(best.request.frames) == 1 and _WH_QUESTION.search(request.words):  # It asks, and orders nothing.
        reports = (other.commands for other, _ in chances if is_report(other.commands[0]))
        return next(reports, None) or (offered(best.request, best.commands, context),)
    differing = ((other, chance) for other, chance in chances if effect_of(other.commands, context) != effect)
    doubt = sum(chance * (_seriousness(other, best) if other.rival else 1) for other, chance in differing)
    foreign = is_mostly_unknown(request.words)  # The reader is as sure of such words as of English.
    if doubt > _most_doubt(best) or foreign or is_misheard(best.request, best.commands, context):
        return (offered(best.request, best.commands, context),)
    return best.commands


def _candidate(request: Request, context: Context, rival: Rival | None = None) -> _Candidate:
    commands = resolve(request, context)
    return _Candidate(request, commands, sense_of(request, commands, context), rival)


def _may_replace(other: _Candidate, best: _Candidate, context: Context) -> bool:
    """Only by doing something. And not by leaving out what could not be found, or whom it asks about."""
    evades = isinstance(best.commands[0], Decline) and other.says_less_than(best)
    evades = evades or (
        isinstance(best.commands[0], Ask) and best.commands[0].kind == "person" and is_personal(other.commands)
    )
    faint = other.acts != best.acts and other.weight < _FAINT
    return bool(effect_of(other.commands, context)) and not (evades or faint)


def _seriousness(other: _Candidate, best: _Candidate) -> float:
    """A rival that leads nowhere as it stands is less of a reason to doubt, above all if it only says less."""
    if other.acts == best.acts and isinstance(other.commands[0], Ask | Decline):
        return 0.15 if other.says_less_than(best) else 0.5
    if moves_money(other.commands) and not moves_money(best.commands):
        return _MOST_DOUBT_WITH_NO_ENTRY / MOST_DOUBT
    return 0.6 if other.says_less_than(best) and not is_personal(best.commands) else 1


def _most_doubt(best: _Candidate) -> float:
    if not moves_money(best.commands):
        return _MOST_DOUBT_WITH_NO_ENTRY
    return MOST_DOUBT if figures_in(best.request.words) else _MOST_DOUBT_WITH_NO_FIGURE


def _only_lacks_a_name(other: _Candidate) -> bool:
    return isinstance(question := other.commands[0], Ask) and question.kind == "who" and other.acts <= _OF_MONEY


def _as(act: str, chances: Sequence[tuple[_Candidate, float]]) -> Commands:
    return next((other.commands for other, chance in chances if other.acts == {act} and chance >= _FAINT), ())


def _asks_only_by_its_mark(words: str) -> bool:
    return words.endswith("?") and wordlist("asking").isdisjoint(re.findall(r"(?:^|[,.] )(\w+)", words.lower()))


def _when_nothing_is_done(best: _Candidate, chances: Sequence[tuple[_Candidate, float]], context: Context) -> Commands:
    """What may have been a report of money, or a request, is never just kept as a fact."""
    commands, words = best.commands, best.request.words
    known = any(key_words(words) & key_words(fact) for fact in context.facts)
    if best.acts <= _LISTS and known:  # "When is the grant due?" is about what was told of the grant.
        return _as("recall", chances) or commands
    if best.acts == {"recall"} and context.hearing and not known and _asks_only_by_its_mark(words):
        return _as("fact", chances) or commands  # A recogniser gives a question mark to any voice that rises.
    garbled = isinstance(commands[0], Ask) and commands[0].kind == "amount"
    if not (garbled or isinstance(commands[0], Remember | Decline | Cancel)):
        return commands
    refused = isinstance(commands[0], Decline)
    for other in (other for other, chance in chances if chance >= _WORTH_OFFERING):
        if moves_money(other.commands) or (refused and effect_of(other.commands, context)):
            return (offered(other.request, other.commands, context),)
        if refused and is_report(other.commands[0]):
            return other.commands  # A report changes nothing, so it needs no yes.
    if not isinstance(commands[0], Remember) or commands[0].explicit:
        return commands
    likely = (other for other, _ in chances if other.rival and other.rival.probability >= _WORTH_OFFERING)
    if best.acts == {"none"} and (asks := [o for o in likely if _only_lacks_a_name(o)]):
        return asks[0].commands
    meant_more = any(effect_of(other.commands, context) or isinstance(other.commands[0], Ask) for other, _ in chances)
    if (best.acts == {"none"} and (meant_more or figures_in(words))) or (best.acts == {"edit"} and meant_more):
        return (Decline(reply("only_talk")),)
    return (*commands, Say(reply("only_a_note"))) if meant_more else commands
