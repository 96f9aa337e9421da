"""The ways in: the terminal app, the command line and the MCP server."""
