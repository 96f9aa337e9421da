"""Connections, the one retrying transaction, migrations, and what differs between engines."""
