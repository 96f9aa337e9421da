import hashlib
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import pytest

from assistant import downloads
from assistant.errors import Unavailable
from assistant.paths import bundled
from assistant.settings import Settings

REPO, FILE = "openai/whisper-base.en", "config.json"


@pytest.fixture
def snapshots(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    return tmp_path / "models--openai--whisper-base.en" / "snapshots"


def pin(monkeypatch, content):
    pinned = {"revision": downloads._pins()[REPO]["revision"], "sha256": {FILE: hashlib.sha256(content).hexdigest()}}
    monkeypatch.setitem(downloads._pins(), REPO, pinned)


def test_every_model_is_pinned_to_a_commit_and_to_digests():
    for model in tomllib.loads(bundled("assets", "downloads.toml").read_text(encoding="utf-8")).values():
        assert len(bytes.fromhex(model["revision"])) == 20
        assert {len(bytes.fromhex(digest)) for digest in model["sha256"].values()} == {32}


def test_a_file_that_is_not_the_pinned_one_is_refused_and_not_kept(snapshots, monkeypatch):
    pin(monkeypatch, b"something else")
    with pytest.raises(Unavailable, match="damaged or changed"):
        downloads.fetch(REPO, FILE)
    assert downloads.cached(REPO, FILE) is None


def test_a_copy_from_another_revision_serves_only_if_it_is_the_same(snapshots, monkeypatch):
    pin(monkeypatch, b"{}")
    (snapshots / "older").mkdir(parents=True)
    (snapshots / "older" / FILE).write_bytes(b"[]")
    assert downloads.cached(REPO, FILE) is None
    (snapshots / "older" / FILE).write_bytes(b"{}")
    assert downloads.fetch(REPO, FILE) == snapshots / "older" / FILE


def test_a_file_fetched_to_be_converted_is_removed_unless_it_was_there_before(snapshots):
    with downloads.borrowed(REPO, FILE) as path:
        content = path.resolve()
        assert content.is_file()
    assert not content.exists() and downloads.cached(REPO, FILE) is None
    downloads.fetch(REPO, FILE)
    with downloads.borrowed(REPO, FILE) as path:
        pass
    assert path.is_file()


def test_a_download_that_is_stopped_is_not_blamed_on_the_connection(snapshots):
    with pytest.raises(downloads.DownloadStopped):
        downloads.fetch(REPO, FILE, Mock(side_effect=downloads.DownloadStopped))


def test_a_hub_that_refuses_is_not_blamed_on_the_connection(snapshots, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", address)
        with pytest.raises(Unavailable, match="the hub answered 403"):
            downloads.fetch(REPO, FILE)
        hub.shutdown()


def zero_a_stretch(path):
    with path.open("r+b") as file:
        file.write(bytes(4))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "model_cache", lambda: tmp_path / "models")


@pytest.mark.usefixtures("own_cache")
def test_a_cached_file_that_is_damaged_later_is_fetched_again(snapshots, monkeypatch):
    pin(monkeypatch, b"weights")
    path = snapshots / downloads._pins()[REPO]["revision"] / FILE
    path.parent.mkdir(parents=True)
    path.write_bytes(b"weights")
    monkeypatch.setattr(downloads, "_from_hub", lambda *_: "fetched")
    assert (downloads.fetch(REPO, FILE), downloads.is_damaged(REPO, FILE)) == (path, False)
    zero_a_stretch(path)
    assert downloads.is_damaged(REPO, FILE)
    assert (downloads.fetch(REPO, FILE), path.exists()) == ("fetched", False)


@pytest.mark.usefixtures("own_cache")
def test_a_converted_model_that_is_damaged_later_is_made_again(tmp_path):
    with downloads.building(folder := tmp_path / "model") as draft:
        draft.mkdir()
        (draft / "weights").write_bytes(b"weights")
    assert downloads.is_built(folder)
    zero_a_stretch(folder / "weights")
    assert downloads.damaged_file(folder) == "weights"
    assert not downloads.is_built(folder)


def test_a_model_that_another_process_made_meanwhile_serves_although_its_source_has_gone(tmp_path):
    folder, source = tmp_path / "model", tmp_path / "source"
    source.write_bytes(b"weights")
    with downloads.building(folder):
        with downloads.building(folder) as theirs:
            theirs.mkdir()
            source.rename(theirs / "weights")
        source.read_bytes()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    with pytest.raises(Unavailable, match="No such file"), downloads.building(tmp_path / "another"):
        source.read_bytes()


def test_the_doctor_notices_a_truncated_voice(tmp_path):
    from audio.checks import _voice
    from audio.speaking.voice import fetch_voice

    for whole in fetch_voice(Settings.model_fields["voice"].default):
        with whole.open("rb") as file:
            (tmp_path / f"cut{''.join(whole.suffixes)}").write_bytes(file.read(100_000))
    assert not _voice(str(tmp_path / "cut.onnx")).ok
