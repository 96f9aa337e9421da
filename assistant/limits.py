"""The sizes past which input is refused."""

MAX_TURN_CHARS = 4_000
MAX_LINE_BYTES = 64 * 1024
MAX_NAME_CHARS = 80
MAX_KEY_CHARS = 200
# In whole units of any currency. In minor units, thousands of such entries still sum within 64 bits.
MAX_AMOUNT = 100_000_000_000
