"""Commands about the installation: its settings, its files, and whether it works."""

from __future__ import annotations

import sys
from typing import Annotated, Any

import typer

from assistant.errors import BadInput, Unavailable
from assistant.text import listed
from ui.cli.common import AsJson, print_json, print_table

app = typer.Typer()


def _setting_names() -> list[str]:
    from assistant.settings import Settings

    return sorted(Settings.model_fields)


@app.command()
def config(
    name: Annotated[
        str | None, typer.Argument(help="A setting. Without one, all.", autocompletion=_setting_names)
    ] = None,
    value: Annotated[str | None, typer.Argument(help="Save this as its value.")] = None,
    unset: Annotated[bool, typer.Option("--unset", help="Go back to its default.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Say what each setting does.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the settings and where each comes from, or change one."""
    if name is None and unset:
        raise BadInput("Name the setting to unset, as in `quipu config currency --unset`.")
    if value is not None and unset:
        raise BadInput("Give a value or --unset, not both.")
    name = name and _known(name)
    if name and (unset or value is not None):
        _save(name, value)
        return
    if name and "." in name and not (as_json or explain):
        print(_keys_of(name.partition(".")[2]))
        return
    rows, name = _settings_now(), name and name.partition(".")[0]
    if as_json:
        print_json(rows[name] if name else rows)
    elif explain:
        for each in [name] if name else rows:
            print(f"{each} = {_as_typed(rows[each]['value']) or '(unset)'}\n    {rows[each]['help']}")
    elif name:
        print(_as_typed(rows[name]["value"]))
    else:
        print_table((each, _as_typed(row["value"]) or "-", row["from"]) for each, row in rows.items())


def _known(typed: str) -> str:
    from difflib import get_close_matches

    name = typed.lower().replace("-", "_").removeprefix("quipu_")
    if name.partition(".")[0] == "keys" or name in _setting_names():
        return name
    near = get_close_matches(name, _setting_names(), n=2)
    hint = f"Did you mean {listed(near, 'or')}?" if near else "`quipu config` lists them."
    raise BadInput(f"There is no setting called {typed[:40]!r}. {hint}")


def _settings_now() -> dict[str, dict[str, Any]]:
    from assistant.settings import Settings, environment_settings, load_settings, read_config

    settings = load_settings()
    values = settings.model_dump(mode="json")
    sources = dict.fromkeys(read_config(settings.home), "file") | dict.fromkeys(environment_settings(), "environment")
    return {
        name: {
            "value": values[name] if field.repr or not values[name] else "(hidden)",
            "from": sources.get(name, "default"),
            "help": field.description,
        }
        for name, field in Settings.model_fields.items()
    }


def _keys_of(action: str) -> str:
    from assistant.settings import load_settings
    from ui.app.keys import action_named

    return load_settings().keys.get(action) or action_named(action).keys


def _as_typed(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}={part}" for key, part in value.items())
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _save(name: str, value: str | None) -> None:
    """It loads no settings, so it can mend one that stops them loading."""
    from assistant.paths import default_home
    from assistant.settings import environment_settings, read_config, save_setting

    home, (setting, _, action) = default_home(), name.partition(".")
    if setting == "keys" and (action or value is not None):
        from ui.app.keys import checked_keys

        saved = read_config(home).get("keys")
        chosen = {**(saved if isinstance(saved, dict) else {}), action: value}
        save_setting(home, setting, checked_keys({each: keys for each, keys in chosen.items() if keys is not None}))
    else:
        if setting == "theme" and value is not None:
            from ui.app.themes import check_theme

            check_theme(value)
        save_setting(home, setting, value)
    print(f"{name} is {'saved' if value is not None else 'back to its default'}.")
    if setting in environment_settings():
        print(f"quipu: QUIPU_{setting.upper()} is set, and comes before the saved value.", file=sys.stderr)


@app.command()
def paths(as_json: AsJson = False) -> None:
    """Show where Quipu keeps its files."""
    from huggingface_hub.constants import HF_HUB_CACHE

    from assistant.paths import model_cache
    from assistant.settings import load_settings

    settings = load_settings()
    places = {
        "home": settings.home,
        "database": "a server, which `quipu status` names" if settings.database_url else settings.database_file,
        "config": settings.config_file,
        "log": settings.log_file,
        "models": model_cache(),
        "downloads": HF_HUB_CACHE,
    }
    if as_json:
        print_json({name: str(place) for name, place in places.items()})
    else:
        print("\n".join(f"{name:<11}{place}" for name, place in places.items()))


@app.command()
def doctor(
    cloud: Annotated[bool, typer.Option("--cloud", help="Also try each cloud service, for a few tokens.")] = False,
    download: Annotated[bool, typer.Option("--download", help="Fetch any missing models first.")] = False,
) -> None:
    """Check the database, models, microphone, speaker and S3."""
    from ui.cli.checkup import check_up, fetch_models

    if download:
        fetch_models()
    failed = []
    for check, essential in check_up(cloud=cloud):
        verdict = "ok" if check.ok else "FAIL" if essential else "note"
        print(f"{verdict:<6}{check.name:<16}{check.detail}", flush=True)
        if check.remedy and not check.ok:
            print(f"{'':<22}{check.remedy}")
        if essential and not check.ok:
            failed.append(check.name)
    if failed:
        raise Unavailable(f"These need mending: {', '.join(failed)}.")
