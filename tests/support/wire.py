"""A relay on loopback in front of a test's PostgreSQL, which spoils a chosen statement as a bad network would."""

import select
import socket
import struct
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_READY = b"Z\0\0\0\5I"


def _message(kind, body):
    return kind + struct.pack("!I", len(body) + 4) + body


class Wire:
    """Put faults in `at_commit`, one for each of the next writers' COMMITs:

    "lost": the connection drops before the server hears it. "unanswered": it drops after the server has committed.
    A SQLSTATE: the server commits, and the client is told that error instead, as CockroachDB's 40003 can be.
    `at_words` drops the next connection to send those bytes. `announce` adds to what the server says of itself.
    """

    def __init__(self, url):
        self._server = urlsplit(url)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"postgresql://quipu@127.0.0.1:{self._listener.getsockname()[1]}{self._server.path}?sslmode=disable"
        self.at_commit, self.at_words, self.announce = [], None, {}
        self.down, self.stays_down = False, False
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=(self._listener.accept()[0],), daemon=True).start()

    def _relay(self, client):
        with suppress(OSError), client, socket.create_connection((self._server.hostname, self._server.port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._carry(client, server)

    def _carry(self, client, server):
        writing, announce = False, dict(self.announce)
        while not self.down:
            source = select.select([client, server], [], [])[0][0]
            data = source.recv(1 << 16)
            if not data:
                return
            if source is server:
                if data.endswith(_READY) and announce:
                    told = (_message(b"S", f"{name}\0{value}\0".encode()) for name, value in announce.items())
                    data, announce = data.removesuffix(_READY) + b"".join(told) + _READY, {}
                client.sendall(data)
            elif self.at_words and self.at_words in data:
                self.at_words = None
                return
            elif writing and data.endswith(b"COMMIT\0") and self.at_commit:
                if not self._spoil(self.at_commit.pop(0), data, client, server):
                    return
            else:
                writing = b"SERIALIZABLE" in data if b"BEGIN ISOLATION" in data else writing
                server.sendall(data)

    def _spoil(self, fault, commit, client, server):
        """Whether the connection lives on."""
        if fault != "lost":
            server.sendall(commit)
            assert b"COMMIT" in server.recv(1 << 16)
        if fault.isdigit():
            client.sendall(_message(b"E", f"SERROR\0C{fault}\0Mresult is ambiguous\0\0".encode()) + _READY)
        self.down = self.stays_down
        return fault.isdigit()
