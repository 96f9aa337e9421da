import json
import logging

import numpy as np
import pytest

from assistant.errors import Unavailable
from assistant.providers.chat import Round, Tokens, Tool
from assistant.providers.cloud import chat_model, cloud_embedder
from assistant.settings import load_settings
from tests.support.cloud import KEY, Raw, calls, refusal

both = pytest.mark.parametrize("provider", ["openai", "bedrock"])
TOOL = Tool("count", "Count.", {"type": "object", "properties": {"n": {"type": "number"}}, "required": []})


def ask(provider, **settings):
    return chat_model(load_settings(provider=provider, **settings)).answer("Be brief.", "Hello")


@both
def test_a_tool_call_and_its_result_make_the_round_trip(cloud, provider):
    cloud.script(calls(count={"n": 2}), "Two.")
    model = chat_model(load_settings(provider=provider))
    first = model.answer("Be brief.", "Count", [TOOL])
    second = model.answer("Be brief.", "Count", [TOOL], [Round(first, ("It came to 2.",))])
    assert [call.name for call in first.calls] == ["count"]
    assert (second.text, second.tokens) == ("Two.", Tokens(100, 10))
    assert "It came to 2." in json.dumps(cloud.requests[1]["messages"])


@both
@pytest.mark.parametrize("status", [429, 503])
def test_a_passing_failure_is_tried_once_more(cloud, provider, status):
    cloud.script(refusal(status), "Hello.")
    assert ask(provider).text == "Hello."


@both
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (refusal(401, f"Incorrect key {KEY}"), "refused the key"),
        (refusal(403, f"{KEY} is not authorized"), "denied access"),
        (refusal(400, f"No model for {KEY}"), "refused the request"),
        (refusal(429), "rate-limiting"),
        (refusal(500), "server error"),
        (Raw(200, "<html>"), "could not read"),
        (Raw(200, '{"choices": [], "output": {}}'), "could not"),
        (Raw(200, '{"choices": [{"finish_reason": "length"}], "stopReason": "max_tokens"}'), "cut its answer short"),
    ],
)
def test_a_failure_is_one_line_that_names_the_cause_and_no_key(cloud, provider, answer, cause, caplog, monkeypatch):
    monkeypatch.setattr("assistant.providers.remote._PAUSE_S", 0)
    cloud.script(answer, answer)
    with caplog.at_level(logging.DEBUG), pytest.raises(Unavailable, match=cause) as failure:
        ask(provider)
    assert KEY not in str(failure.value) + caplog.text


@both
def test_a_server_that_dribbles_is_given_up_on(cloud, provider):
    cloud.script(Raw(stalls=True))
    with pytest.raises(Unavailable, match="in time"):
        ask(provider, cloud_timeout_seconds=0.3)


def test_a_model_that_refuses_reasoning_to_be_off_is_asked_again_without(cloud):
    cloud.script(refusal(400, "Unsupported value for reasoning_effort"), "Hello.")
    assert ask("openai").text == "Hello."
    assert [request.get("reasoning_effort") for request in cloud.requests] == ["none", None]


def test_a_local_server_needs_no_key(cloud, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert ask("openai", openai_model="qwen3").text == "Okay."


def test_bedrock_without_credentials_says_so(cloud, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(Unavailable, match="needs AWS credentials"):
        ask("bedrock")


@both
def test_embeddings_are_unit_vectors_of_512_in_the_order_given(provider):
    embedder = cloud_embedder(load_settings(embedder=provider))
    texts = ["", *(f"note {n}" for n in range(40))]
    vectors = embedder.embed(texts)
    assert (vectors.shape, vectors.dtype) == ((41, 512), np.float32)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.allclose(vectors[3], embedder.embed([texts[3]])[0])


@both
@pytest.mark.parametrize("row", ["[]", "[0, 0]", "[NaN]", '"x"'])
def test_a_vector_that_is_no_direction_is_refused(cloud, provider, row):
    cloud.embedding_failure = Raw(200, f'{{"data": [{{"index": 0, "embedding": {row}}}], "embedding": {row}}}')
    with pytest.raises(Unavailable, match="could not read"):
        cloud_embedder(load_settings(embedder=provider)).embed(["dinner"])


def test_a_denial_is_logged_and_told_from_a_bad_key(cloud, caplog):
    cloud.script(
        *(Raw(403, json.dumps({"__type": code})) for code in ("AccessDeniedException", "ExpiredTokenException"))
    )
    for cause in ("denied access", "refused the key"):
        with pytest.raises(Unavailable, match=cause):
            ask("bedrock")
    logged = [record for record in caplog.records if record.name.startswith("assistant.")]
    assert [record.cause for record in logged] == ["AccessDeniedException", "ExpiredTokenException"]


@pytest.mark.parametrize(
    ("region", "profile"), [("us-west-2", "us"), ("eu-west-3", "eu"), ("ap-northeast-1", "jp"), ("sa-east-1", "global")]
)
def test_the_default_profile_follows_the_region(cloud, monkeypatch, region, profile):
    monkeypatch.setenv("AWS_REGION", region)
    ask("bedrock")
    assert cloud.paths[0].startswith(f"/model/{profile}.amazon.nova-2-lite")


def test_a_chosen_model_is_sent_as_it_is_and_without_a_temperature(cloud):
    ask("bedrock", bedrock_model="us.anthropic.claude", bedrock_region="eu-west-3")
    assert cloud.paths == ["/model/us.anthropic.claude/converse"]
    assert "temperature" not in cloud.requests[0]["inferenceConfig"]


def test_a_malformed_tool_use_is_tried_once_more(cloud):
    cloud.script(Raw(200, '{"stopReason": "malformed_tool_use"}'), "Hello.")
    assert ask("bedrock").text == "Hello."


def test_an_aws_login_profile_is_used_and_asks_for_a_login_when_it_has_none(cloud, monkeypatch, tmp_path):
    session = "arn:aws:iam::123456789012:user/ada"
    (tmp_path / "config").write_text(f"[default]\nregion = us-east-1\nlogin_session = {session}\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_LOGIN_CACHE_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("AWS_ENDPOINT_URL", cloud.env["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"])
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with pytest.raises(Unavailable, match="aws login"):
        ask("bedrock")
