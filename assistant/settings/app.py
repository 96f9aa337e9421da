"""How the terminal app looks, and its keys."""

from pydantic import BaseModel, Field


class AppSettings(BaseModel, defer_build=True):
    theme: str = Field("dark", description="The app's colours: dark, light, or another from its command palette.")
    keys: dict[str, str] = Field(
        default_factory=dict, description='Other keys for the app\'s actions, such as {speak = "f12,ctrl+o"}.'
    )
    use_voice: bool = Field(True, description="If false, the app is keyboard only and fetches no speech model.")
