"""Quipu's own colours: dyed cord on dark wool, and on undyed cotton."""

import os
import tomllib

from textual.theme import BUILTIN_THEMES, Theme

from assistant.errors import BadInput
from assistant.paths import CONFIG_FILE, default_home


def _variables(*, accent: str, muted: str, line: str, chosen: str, text: str) -> dict[str, str]:
    return {
        "border": accent,
        "border-blurred": line,
        "text-muted": muted,
        "block-cursor-background": chosen,
        "block-cursor-foreground": text,
        "block-cursor-blurred-background": f"{chosen} 60%",
        "block-cursor-text-style": "bold",
        "input-selection-background": f"{accent} 35%",
        "scrollbar": line,
        "scrollbar-hover": muted,
        "scrollbar-active": accent,
        "link-color": muted,
        "link-style": "none",
        "link-background-hover": chosen,
        "link-color-hover": text,
        "button-focus-text-style": "bold reverse",
    }


THEMES = (
    Theme(
        name="dark",
        primary="#e3a857",
        secondary="#7fb4ca",
        accent="#c49bd6",
        success="#8fc49a",
        warning="#e8c46a",
        error="#ec8a7c",
        foreground="#e6e1d6",
        background="#17181d",
        surface="#1f2128",
        panel="#292c35",
        variables=_variables(accent="#e3a857", muted="#9598a3", line="#3d414d", chosen="#3a3d4a", text="#fbf7ee"),
    ),
    Theme(
        name="light",
        dark=False,
        primary="#a4560f",
        secondary="#2a6a8a",
        accent="#7d4a99",
        success="#2c7a45",
        warning="#8a6400",
        error="#b53a2b",
        foreground="#2b2a28",
        background="#faf7f0",
        surface="#f2ede2",
        panel="#e7e0d1",
        variables=_variables(accent="#a4560f", muted="#6d685f", line="#cbc2af", chosen="#e4d5b7", text="#1c1b19"),
    ),
)


def check_theme(name: str) -> None:
    if name not in (known := [*(each.name for each in THEMES), *sorted(BUILTIN_THEMES)]):
        raise BadInput(f"There is no theme called {name[:40]!r}. The themes are {', '.join(known)}.")


def saved_theme() -> str:
    """Needed for the first paint, and loading the settings proper would delay that by half."""
    try:
        saved = tomllib.loads((default_home() / CONFIG_FILE).read_text(encoding="utf-8-sig")).get("theme")
    except (OSError, ValueError):
        saved = None  # The settings report it in a moment.
    return os.environ.get("QUIPU_THEME") or str(saved or "dark")
