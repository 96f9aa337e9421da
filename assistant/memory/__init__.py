"""The four memories: working, episodic, semantic and procedural."""
