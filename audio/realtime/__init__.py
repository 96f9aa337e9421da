"""A spoken call with OpenAI Realtime, over WebRTC."""
