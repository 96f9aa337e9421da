"""The memory's invariants, for `quipu check`."""

from assistant.store.change import View
from assistant.store.search import indexed
from assistant.text import counted

_SAME_SPOT = "{0}.owner = {1}.owner AND {0}.kind = {1}.kind AND {0}.place = {1}.place"
_SEEN = "SELECT 1 FROM memories s WHERE s.owner IN (?, ?) AND s.id"
# What is wrong, the table that is counted, and the test that finds it.
_INVARIANTS = (
    ("no vector", "memories", f"NOT EXISTS (SELECT 1 FROM memory_vectors v WHERE {_SAME_SPOT.format('v', 'm')})"),
    (
        "a vector but no row",
        "memory_vectors",
        f"NOT EXISTS (SELECT 1 FROM memories v WHERE {_SAME_SPOT.format('v', 'm')})",
    ),
    (
        "no source",
        "memories",
        """m.kind <> 'episodic'
           AND NOT EXISTS (SELECT 1 FROM memory_sources s WHERE s.owner = m.owner AND s.memory_id = m.id)""",
    ),
    (
        "a validity that does not fit its state",
        "memories",
        """(m.state = 'current') <> (m.valid_to IS NULL) OR m.valid_to < m.valid_from
           OR (m.state = 'replaced') <> (m.replaced_by IS NOT NULL)""",
    ),
    (
        "a later version that is missing",
        "memories",
        # A private fact's may be a household's, which another member has erased or which is no longer in use.
        f"""m.replaced_by IS NOT NULL AND NOT EXISTS ({_SEEN} = m.replaced_by)
            AND EXISTS (SELECT 1 FROM events e WHERE e.owner = m.owner AND e.subject_id = m.replaced_by)""",
    ),
    ("been archived though pinned", "memories", "m.pinned AND m.archived"),
)


def faults(view: View) -> list[str]:
    found = []
    for fault, table, test in _INVARIANTS:
        sql = f"SELECT count(*) FROM {table} m WHERE m.owner IN (?, ?) AND ({test})"
        if number := view.tx.value(sql, *view.speaker.owners * (sql.count("?") // 2)):
            found.append(f"{counted(number, 'memory has', 'memories have')} {fault}.")
    postings = view.tx.value("SELECT count(*) FROM memory_terms WHERE owner IN (?, ?)", *view.speaker.owners)
    terms = view.tx.column("SELECT terms FROM memories WHERE owner IN (?, ?)", *view.speaker.owners)
    if postings != sum(len(set(indexed(each))) for each in terms):
        found.append("The keyword index does not match the memories. `quipu memory reindex` rebuilds it.")
    return found
