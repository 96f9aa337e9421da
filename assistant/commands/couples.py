"""Commands about people who settle as one."""

from assistant.commands.frozen import frozen


@frozen
class Couple:
    """These people keep their own shares, and settle up as one wallet."""

    people: tuple[str, ...]


@frozen
class Uncouple:
    """These people settle up for themselves again."""

    people: tuple[str, ...]
