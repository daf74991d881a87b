"""Finds, fetches and loads the spaCy pipeline that tags and parses English."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path
lazy import tarfile
lazy from http.client import HTTPException
lazy from urllib.request import urlopen

lazy import spacy
lazy from spacy.language import Language
lazy from spacy.tokenizer import Tokenizer

from logicqa.logic.errors import InputError, LogicQAError
from logicqa.logic.files import get_cache_directory

NAME, VERSION = "en_core_web_sm", "3.8.0"
RELEASE_URL = f"https://github.com/explosion/spacy-models/releases/download/{NAME}-{VERSION}/{NAME}-{VERSION}.tar.gz"
PIPELINE_SHA256 = "bb3e2e0d5e06c0c53e0b7a8eb599fd857bf0ddb67175772b1fb2e138e2605850"  # see compute_checksum
CONDA_CLIENTS = ("micromamba", "mamba", "conda")
FETCH_TIMEOUT_SECONDS = 300
UNUSED_COMPONENTS = ("ner", "lemmatizer", "attribute_ruler", "senter")

_load_lock = threading.Lock()


def load_pipeline(parser: str | None = None) -> Language:
    """The pipeline named by `parser` or LOGICQA_PARSER, else en_core_web_sm, which is fetched once if need be."""
    with _load_lock:
        return _load(resolve_parser(parser))


def get_pipeline_version(parser: str | None = None) -> str:
    """The pipeline's name and version, such as "en_core_web_sm-3.8.0"."""
    meta = load_pipeline(parser).meta
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def resolve_parser(parser: str | None) -> str | None:
    return parser or os.environ.get("LOGICQA_PARSER") or None


def import_spacy_without_torch(parser: str | None = None) -> None:
    """Save the second that spaCy spends on importing torch wherever torch is installed.

    spaCy then cannot run transformer pipelines in this process, so only a program that owns its process calls this,
    and nothing happens if the user chose the pipeline.
    """
    if resolve_parser(parser) or "torch" in sys.modules:
        return
    sys.modules["torch"] = None  # type: ignore[assignment]  # makes `import torch` fail
    try:
        importlib.import_module("spacy")
    finally:
        del sys.modules["torch"]


@cache
def _load(parser: str | None) -> Language:
    source = parser or locate_pipeline()
    # The reader cuts the words itself, and spaCy's English tokenizer takes half of the time to load.
    spacy.util.registry.tokenizers.register("logicqa.spaces", func=lambda: lambda nlp: Tokenizer(nlp.vocab))
    settings = {"nlp": {"tokenizer": {"@tokenizers": "logicqa.spaces"}}}
    try:
        pipeline = spacy.load(source, exclude=(*UNUSED_COMPONENTS, "tokenizer"), config=settings)
    except (OSError, ValueError, AttributeError, ImportError) as error:
        if parser:
            raise InputError(
                f"cannot load the parser {parser!r}: name an installed spaCy pipeline or a directory"
            ) from error
        raise LogicQAError(f"the spaCy pipeline {source} is damaged: remove it and run this again") from error
    if pipeline.lang != "en" or not {"tagger", "parser"} <= set(pipeline.pipe_names):
        raise InputError(f"the spaCy pipeline {parser!r} is not an English one with a tagger and a parser")
    return pipeline


def locate_pipeline() -> str | Path:
    """The default pipeline: the name of its package if that is installed, else its directory in the cache."""
    return NAME if importlib.util.find_spec(NAME) else fetch_pipeline()


def fetch_pipeline() -> Path:
    """The directory of the cached pipeline, which is downloaded if it is not there."""
    directory = get_cache_directory() / f"{NAME}-{VERSION}"
    if directory.is_dir():
        return directory
    print(f"Fetching the spaCy pipeline {NAME} (12 MB) into {directory.parent}. This happens once.", file=sys.stderr)
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory.parent, prefix="fetching-") as temporary_directory:
            root = Path(temporary_directory)
            download = _fetch_with_conda(root / "conda") or _fetch_release(root / "release")
            if (checksum := compute_checksum(download)) != PIPELINE_SHA256:
                raise OSError(f"the download has the checksum {checksum}, not {PIPELINE_SHA256}")
            download.rename(directory)  # atomic, so another process sees all of the pipeline or none
    except (OSError, EOFError, HTTPException, tarfile.TarError) as error:
        if not directory.is_dir():  # else another process was quicker
            raise LogicQAError(
                f"cannot fetch the spaCy pipeline ({error}). Install it with: {sys.executable} -m spacy download {NAME}"
            ) from error
    return directory


def compute_checksum(directory: Path) -> str:
    """The SHA-256 of a pipeline's config and components. It excludes the metadata files, which packaging may alter."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()):
        if "/" in name or name == "config.cfg":
            digest.update(name.encode() + b"\0" + hashlib.sha256((directory / name).read_bytes()).digest())
    return digest.hexdigest()


def _fetch_with_conda(prefix: Path) -> Path | None:
    client = next(filter(None, map(shutil.which, CONDA_CLIENTS)), None)
    if client is None:
        return None
    package = f"spacy-model-{NAME}={VERSION}"
    command = [client, "create", "-y", "--no-deps", "-p", str(prefix), "-c", "conda-forge", package]
    try:
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=FETCH_TIMEOUT_SECONDS
        )
        return _find_pipeline_directory(prefix)
    except subprocess.SubprocessError, OSError:
        return None


def _fetch_release(destination: Path) -> Path:
    with urlopen(RELEASE_URL, timeout=30) as response, tarfile.open(fileobj=response, mode="r|gz") as archive:
        archive.extractall(destination, filter="data")
    return _find_pipeline_directory(destination)


def _find_pipeline_directory(root: Path) -> Path:
    for config in root.rglob(f"{NAME}-{VERSION}/config.cfg"):
        return config.parent
    raise FileNotFoundError("the download holds no pipeline")
