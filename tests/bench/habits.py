"""Three months of a simulated household: questions about its habits, before and after consolidation.

    python -m tests.bench.habits

Everything goes through whole typed turns. A reply is right if it gives the habit that the simulation was given, and
none of the exceptions. Each question is asked on a channel of its own, so none leans on the one before.
"""

import random
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from assistant.conversation.assistant import Assistant
from assistant.memory.consolidation import consolidate
from assistant.providers.minilm import MiniLM
from assistant.settings import load_settings

END = datetime(2026, 3, 31, 18, tzinfo=UTC)
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
PEOPLE = ["Sam", "Priya", "Lena", "Omar"]
SHOPS = {
    "groceries": ["Aldi", "Lidl", "Tesco", "Safeway"],
    "coffee": ["Starbucks", "Costa", "Peets"],
    "petrol": ["Shell", "Esso", "Chevron"],
    "pizza": ["Dominos", "Franco", "Luigis"],
}
HOUSEHOLDS, EXCEPTIONS = 5, 0.15


@dataclass
class Habit:
    thing: str
    shop: str
    weekday: str
    payer: str

    def questions(self):
        shops, thing = SHOPS[self.thing], self.thing
        yield f"Where do we usually buy {thing}?", self.shop, shops
        yield f"Where do we normally get our {thing} from?", self.shop, shops
        yield f"What day do we usually get {thing}?", self.weekday, WEEKDAYS
        yield f"When do we tend to buy {thing}?", self.weekday, WEEKDAYS
        yield f"Who usually pays for {thing}?", self.payer, PEOPLE


def live(quipu, habits, chance):
    def usually(value, others):
        return chance.choice(others) if chance.random() < EXCEPTIONS else value

    turns = []
    for week in range(13):
        monday = END - timedelta(days=END.weekday(), weeks=week + 1)
        for habit in habits:
            day = monday + timedelta(WEEKDAYS.index(usually(habit.weekday, WEEKDAYS)))
            payer, shop = usually(habit.payer, PEOPLE), usually(habit.shop, SHOPS[habit.thing])
            turns.append((day, f"{payer} paid ${chance.randrange(20, 60)} for {habit.thing} at {shop}, split with me"))
    for day, words in sorted(turns):
        assert quipu.turn(words, at=day).entries, words


def score(quipu, habits):
    right = []
    for number, (question, answer, rivals) in enumerate(each for habit in habits for each in habit.questions()):
        reply = quipu.turn(question, channel=f"question {number}").reply.partition("(")[0]
        right.append([each for each in rivals if each in reply] == [answer])
    return right


def main():
    before, after, embedder = [], [], MiniLM()
    for seed in range(HOUSEHOLDS):
        chance = random.Random(seed)
        habits = [Habit(thing, *map(chance.choice, (shops, WEEKDAYS, PEOPLE))) for thing, shops in SHOPS.items()]
        with tempfile.TemporaryDirectory() as home:
            settings = load_settings(home=home, time_zone="UTC")
            with Assistant(settings, embedder=embedder, clock=lambda: END) as quipu:
                live(quipu, habits, chance)
                before += score(quipu, habits)
                consolidate(quipu)
                after += score(quipu, habits)
    print(f"Right of {len(after)} questions: {sum(before)} before consolidation, {sum(after)} after.")


if __name__ == "__main__":
    main()
