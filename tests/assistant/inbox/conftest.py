import pytest

from assistant.conversation.suggestions import review
from assistant.exchange.history import Choices
from assistant.exchange.importing import import_file


@pytest.fixture
def statement(quipu, tmp_path):
    """Imports rows under the plainest of headings."""

    def bring_in(*rows, header="Date,Description,Amount", user=None, **choices):
        path = tmp_path / "statement.csv"
        path.write_text("\n".join([header, *rows]), encoding="utf-8")
        return import_file(quipu, path, Choices(**choices), user=user)

    return bring_in


@pytest.fixture
def waiting(quipu):
    return lambda user=None: [(each.row.description, each.word) for each in quipu.read(review, user=user)]
