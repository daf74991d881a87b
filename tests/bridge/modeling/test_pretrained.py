import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from logicqa.bridge.align import NliAligner
from logicqa.bridge.modeling.pretrained import load_encoder
from logicqa.logic.errors import InputError

LOADERS = [partial(load_encoder, attention_dropout=0, hidden_dropout=None), NliAligner]
COMMIT = "0" * 40


@pytest.fixture
def local_hub(tiny_encoder, tmp_path, monkeypatch):
    """Points the Hub client at a local server whose one repository has only .bin weights."""
    files = {path.name: path.read_bytes() for path in Path(tiny_encoder()).iterdir()}
    files["pytorch_model.bin"] = files.pop("model.safetensors")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.partition("?")[0].rpartition("/")[2]
            info = json.dumps([] if "/tree/" in self.path else {"id": "owner/model", "sha": COMMIT}).encode()
            self.body = info if self.path.startswith("/api/") else files.get(name, b"")
            self.send_response(200 if self.body else 404)
            headers = {
                "X-Repo-Commit": COMMIT,
                "ETag": hashlib.sha1(self.body).hexdigest(),
                "Content-Length": len(self.body),
            }
            for key, value in (headers | ({} if self.body else {"X-Error-Code": "EntryNotFound"})).items():
                self.send_header(key, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        values = {"ENDPOINT": endpoint, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_CACHE": str(tmp_path)}
        for name, value in (values | {"HF_HUB_OFFLINE": False, "HF_HUB_ETAG_TIMEOUT": 10}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", endpoint)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield
        server.shutdown()


@pytest.mark.parametrize("load", LOADERS, ids=["encoder", "aligner"])
def test_a_repository_without_safetensors_triggers_no_conversion_request(local_hub, monkeypatch, load):
    requests = []
    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "0")
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda name, **_: requests.append(name))
    with pytest.raises(InputError, match=r"does not appear to have a file named model\.safetensors"):
        load("owner/model")
    assert requests == []


@pytest.mark.parametrize("load", LOADERS, ids=["encoder", "aligner"])
def test_a_tokenizer_with_more_tokens_than_the_model_is_refused(tiny_encoder, version_2, tmp_path, load):
    directory = shutil.copytree(version_2 / "pretrained", tmp_path / "encoder")
    shutil.copy(Path(tiny_encoder(), "tokenizer.json"), directory)
    with pytest.raises(InputError, match=r"the tokenizer of .* has \d+ tokens, and its model \d+"):
        load(str(directory))
