"""The MCP server, through which other assistants use the same memory and ledger."""
