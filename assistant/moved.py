"""The one table of old and new import paths, which keeps programs written against a release working."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

# Each old module, and the module that it is now.
MODULES = {
    "assistant.store.scratch": "assistant.store.engines.scratch",
    "assistant.providers.hub": "assistant.downloads",
    "assistant.agents.approvals": "assistant.approvals.requests",
    "assistant.agents.rehearsal": "assistant.conversation.rehearsal",
    "assistant.conversation.carrying_out": "assistant.conversation.commit",
    "assistant.conversation.gathering": "assistant.conversation.context",
    "assistant.conversation.keys": "assistant.conversation.idempotency",
    "assistant.conversation.memory_wording": "assistant.conversation.replies.memories",
    "assistant.conversation.model": "assistant.conversation.llm",
    "assistant.conversation.model.briefing": "assistant.conversation.llm.briefing",
    "assistant.conversation.model.consultation": "assistant.conversation.llm.consultation",
    "assistant.conversation.model.distilling": "assistant.conversation.llm.distilling",
    "assistant.conversation.model.figures": "assistant.conversation.llm.figures",
    "assistant.conversation.model.metering": "assistant.conversation.llm.metering",
    "assistant.conversation.model.routing": "assistant.conversation.llm.routing",
    "assistant.conversation.model.tools": "assistant.conversation.llm.tools",
    "assistant.conversation.model.tracing": "assistant.conversation.llm.grounding",
    "assistant.conversation.model.turns": "assistant.conversation.llm.turns",
    "assistant.conversation.noticing": "assistant.conversation.insights",
    "assistant.conversation.remembering": "assistant.conversation.episodes",
    "assistant.conversation.standing": "assistant.conversation.replies.balances",
    "assistant.conversation.wording": "assistant.conversation.replies.wording",
    "assistant.exchange.ihatemoney": "assistant.exchange.formats.ihatemoney",
    "assistant.exchange.journal": "assistant.exchange.formats.journal",
    "assistant.exchange.quipu_csv": "assistant.exchange.formats.quipu_csv",
    "assistant.exchange.spliit": "assistant.exchange.formats.spliit",
    "assistant.exchange.splitwise": "assistant.exchange.formats.splitwise",
    "assistant.language.categories": "assistant.english.categories",
    "assistant.language.dates": "assistant.english.dates",
    "assistant.language.facts": "assistant.memory.facts",
    "assistant.language.facts.questions": "assistant.memory.facts.questions",
    "assistant.language.facts.retelling": "assistant.memory.facts.retelling",
    "assistant.language.facts.terms": "assistant.memory.facts.terms",
    "assistant.language.facts.words": "assistant.memory.facts.words",
    "assistant.language.facts.worth": "assistant.memory.facts.worth",
    "assistant.language.lexicon": "assistant.english.lexicon",
    "assistant.language.marks": "assistant.english.marks",
    "assistant.language.numbers": "assistant.english.numbers",
    "assistant.language.patterns": "assistant.english.patterns",
    "assistant.language.tokens": "assistant.english.tokens",
    "assistant.ledger.money": "assistant.money",
    "assistant.memory.keeper": "assistant.store.session",
    "assistant.sharing.moving": "assistant.exchange.moving",
    "assistant.sharing.race": "assistant.conversation.race",
    "assistant.store.address": "assistant.store.engines.address",
    "assistant.store.cockroach": "assistant.store.engines.cockroach",
    "assistant.store.postgres": "assistant.store.engines.postgres",
    "assistant.store.signs": "assistant.store.engines.bit_index",
    "assistant.store.sqlite": "assistant.store.engines.sqlite",
    "audio.activity": "audio.hearing.activity",
    "audio.aloud": "audio.speaking.aloud",
    "audio.echo": "audio.devices.echo",
    "audio.live": "audio.local.engine",
    "audio.mending": "audio.hearing.mending",
    "audio.models": "audio.local.models",
    "audio.names": "audio.hearing.names",
    "audio.recognisers": "audio.hearing.recognisers",
    "audio.recognisers.prompts": "audio.hearing.recognisers.prompts",
    "audio.recognisers.protocol": "audio.hearing.recognisers.protocol",
    "audio.recognisers.repeats": "audio.hearing.recognisers.repeats",
    "audio.recognisers.spectrogram": "audio.hearing.recognisers.spectrogram",
    "audio.recognisers.vosk": "audio.hearing.recognisers.vosk",
    "audio.recognisers.vosk_model": "audio.hearing.recognisers.vosk_model",
    "audio.recognisers.whisper": "audio.hearing.recognisers.whisper",
    "audio.recognisers.whisper_model": "audio.hearing.recognisers.whisper_model",
    "audio.rig": "audio.devices.rig",
    "audio.sounds": "audio.hearing.sounds",
    "audio.spoken_turn": "audio.local.spoken_turn",
    "audio.streams": "audio.devices.streams",
    "audio.vocabulary": "audio.hearing.vocabulary",
    "audio.voice": "audio.speaking.voice",
    "audio.worker": "audio.local.worker",
    "ui.app.edges": "ui.app.header_footer",
    "ui.app.heap": "ui.app.malloc",
}

# For each of today's modules, the names that it has lost, and where each is now.
NAMES = {
    "assistant.memory.facts.words": {
        "base_of": "assistant.english.stemmer.base_of",
    },
    "assistant.store.search": {
        "scrub": "assistant.store.engines.sqlite.scrub_file",
    },
    "assistant.store.migrations": {
        "migrate_stepwise": "assistant.store.engines.cockroach.migrate_stepwise",
    },
    "audio.downloads": {
        "building": "assistant.downloads.building",
        "discard": "assistant.downloads.discard",
    },
    "assistant.conversation.context": {"understood": "assistant.conversation.prepare.understood"},
    "assistant.conversation.handlers.bills": {
        "anything_due": "assistant.conversation.lookups.anything_due",
        "bills_in_words": "assistant.conversation.replies.bills.bills_in_words",
    },
    "ui.app.ledger.forms": {name: f"ui.app.ledger.settling.{name}" for name in ("transfer_line", "settle_up")},
    "ui.cli.household": {name: f"ui.cli.bills.{name}" for name in ("bills", "list_bills", "add", "stop", "post")},
    "assistant.conversation.outcome": {"carry_out": "assistant.conversation.dispatch.carry_out"},
    "assistant.approvals.requests": {"erase_words": "assistant.memory.forgetting.erase_words"},
    "assistant.ledger.corrections": {
        "standing_version": "assistant.ledger.corrections.version_in_force",
        "standing_entry": "assistant.ledger.corrections.entry_in_force",
    },
    "assistant.ledger.entries": {
        "Draft": "assistant.ledger.entries.EntryDraft",
        "STANDING": "assistant.ledger.entries.NOT_REVERSED",
    },
    "assistant.ledger.recording": {"draft_payments": "assistant.ledger.payments.draft_payments"},
    "assistant.ledger.reports": {
        "Statement": "assistant.ledger.statements.Statement",
        "statements": "assistant.ledger.statements.statements",
    },
    "assistant.ledger.insights": {"standing_debts": "assistant.ledger.insights.lingering_debts"},
    "assistant.memory.facts": {
        "STATED": "assistant.memory.semantic.STATED",
        "MOST_CLAUSES": "assistant.memory.semantic.MOST_STATEMENTS",
        "Written": "assistant.memory.semantic.Written",
        "write_facts": "assistant.memory.semantic.write_facts",
        "keep": "assistant.memory.semantic.keep",
        "relations": "assistant.memory.reconciling.relations",
        "reinforce": "assistant.memory.semantic.reinforce",
        "labels": "assistant.memory.labels.labels",
    },
    "assistant.memory.forgetting": {"memories_about": "assistant.memory.finding.memories_about"},
    "assistant.memory.rows": {
        "Draft": "assistant.memory.rows.MemoryDraft",
        "standing": "assistant.memory.rows.in_force",
    },
    "assistant.providers.remote": {
        "patiently": "assistant.providers.remote.with_deadline",
        "Hiccup": "assistant.providers.remote.TransientError",
    },
    "assistant.store.change": {
        "Vector": "assistant.store.vectors.Vector",
        "DIMENSIONS": "assistant.store.vectors.DIMENSIONS",
    },
    "assistant.store.database": {"marks": "assistant.store.database.placeholders"},
    "assistant.store.session": {"Keeper": "assistant.store.session.Session"},
    "assistant.threads": {"meanwhile": "assistant.threads.in_thread"},
    "audio.devices": {
        "Kind": "audio.devices.finding.Kind",
        "DeviceUnavailable": "audio.devices.finding.DeviceUnavailable",
        "Device": "audio.devices.finding.Device",
        "portaudio": "audio.devices.finding.portaudio",
        "list_devices": "audio.devices.finding.list_devices",
        "find_device": "audio.devices.finding.find_device",
        "look_again": "audio.devices.finding.look_again",
        "cannot_open": "audio.devices.finding.cannot_open",
    },
    "audio.engine": {"open_engine": "audio.opening.open_engine"},
    "audio.hearing": {
        "MAX_SPEECH_SECONDS": "audio.hearing.interpreting.MAX_SPEECH_SECONDS",
        "hints_for": "audio.hearing.interpreting.hints_for",
        "interpret": "audio.hearing.interpreting.interpret",
        "after_wake_phrase": "audio.hearing.interpreting.after_wake_phrase",
    },
    "audio.hearing.recognisers.protocol": {"load_recogniser": "audio.hearing.recognisers.loading.load_recogniser"},
    "audio.local.spoken_turn": {"Draft": "audio.local.spoken_turn.PartialTurn"},
    "audio.speaking": {"Speech": "audio.speaking.playback.Speech"},
}


class OldPaths:
    """A finder for `sys.meta_path`. Unlike re-exports, it leaves no stub files, and type checkers see no old names."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _Alias(name, ""))
        if name in NAMES and (spec := PathFinder.find_spec(name, path)) and type(spec.loader) is SourceFileLoader:
            spec.loader = _WithOldNames(name, spec.loader.path)
            return spec
        return None


class _Alias(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[self.name] = import_module(MODULES[self.name])


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, self.name)


def _old_name(module: str, name: str) -> object:
    if name not in NAMES[module]:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    new_module, _, new_name = NAMES[module][name].rpartition(".")
    return getattr(import_module(new_module), new_name)
