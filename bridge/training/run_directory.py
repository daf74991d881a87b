"""The directory of a training run. It is a checkpoint of the best model so far, and also holds:

run.json        the settings and a digest of the data, by which `--resume` verifies that it continues the same run
metrics.json    written last, so it marks a finished run
state/          until then: the Trainer's newest checkpoint with its checksums, renamed into here once it is complete
.lock           until then: locked by the process that writes the run
"""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from logicqa.bridge.training.settings import CHANGEABLE_ON_RESUME, WITHOUT_HINTS, Settings
from logicqa.logic.errors import InputError
from logicqa.logic.files import check_output, write_text

DEFAULT_PARENT = Path("runs")
RECORD, METRICS, LOCK, CHECKSUMS = "run.json", "metrics.json", ".lock", "checksums.json"


@dataclass(frozen=True)
class RunDirectory:
    path: Path
    is_default: bool = False

    @classmethod
    def select(cls, output: Path | None, model: str, resume: bool) -> Self:
        """`output`, else the first unused one of runs/MODEL, runs/MODEL-2, ..., or with `resume` the newest."""
        if output is None:
            records = [path for path in DEFAULT_PARENT.glob(f"{model}*/{RECORD}") if resume]
            newest = max(records, key=lambda path: path.stat().st_mtime, default=None)
            directory = cls(newest.parent if newest else next(_iter_unused_paths(model)), is_default=True)
        else:
            directory = cls(output)
        if not (resume and directory.is_started):
            directory._check_unused()
        return directory

    @property
    def is_started(self) -> bool:
        return (self.path / RECORD).is_file()

    @property
    def is_finished(self) -> bool:
        return (self.path / METRICS).is_file()

    @property
    def staging_path(self) -> Path:
        return self.path / "state" / "saving"

    def _check_unused(self) -> None:
        if self.is_started:
            raise InputError(f"{self.path} holds an earlier run: continue it with --resume, or choose another --output")
        if self.path.exists() and (not self.path.is_dir() or any(self.path.glob("[!.]*"))):
            raise InputError(f"{self.path} already exists and is not an empty directory: choose another --output")
        ancestor = next(path for path in (self.path, *self.path.absolute().parents) if path.exists())
        try:
            check_output(ancestor / RECORD)
        except InputError:
            raise InputError(f"cannot write {self.path}: {ancestor} is not a writable directory") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Excludes other runs. The operating system releases the lock if the process dies."""
        try:
            lock = FileLock(self.path / LOCK).acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"another process is training in {self.path}: stop it, or choose another --output"
            ) from None
        with lock:
            yield
            if self.is_finished:  # no process writes to a finished run, so unlinking cannot admit two
                with suppress(OSError):
                    (self.path / LOCK).unlink()

    def create(self, model: str) -> Self:
        """Another run may have taken a default name while this one built its graphs. It then takes the next."""
        if self.is_default:
            for path in _iter_unused_paths(model):
                with suppress(FileExistsError):
                    path.mkdir(parents=True)
                    return type(self)(path)
        self.path.mkdir(parents=True, exist_ok=True)
        return self

    def start(self, settings: Settings, digest: str) -> None:
        """Requires the lock."""
        self._check_unused()
        record = {"version": 2, "settings": settings.model_dump(mode="json"), "digest": digest}
        write_text(self.path / RECORD, json.dumps(record, indent=2) + "\n")

    def _read_record(self) -> tuple[Settings, str]:
        try:
            record = json.loads((self.path / RECORD).read_bytes())
            values = record["settings"]
            if record["version"] == 1:
                values |= WITHOUT_HINTS
                if (self.path / "config.json").exists():  # DeBERTa got the paper layout whatever the setting
                    values["layout"] = json.loads((self.path / "config.json").read_bytes())["network"]["layout"]
            return Settings(**values), record["digest"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"cannot resume {self.path}: {RECORD} is damaged") from None

    def resolve_settings(self, requested: Settings) -> Settings:
        """The run's stored settings. Those in `requested` must equal them, except for CHANGEABLE_ON_RESUME."""
        stored = self._read_record()[0].model_dump()
        for name, value in requested.explicit_values.items():
            if name not in CHANGEABLE_ON_RESUME and value != stored[name]:
                stored_value = "not set" if stored[name] is None else stored[name]
                raise InputError(f"cannot resume {self.path} with {name} {value}: in that run it was {stored_value}")
        return Settings.from_dict(stored | requested.explicit_values)

    def reopen(self, digest: str) -> None:
        """Requires the lock."""
        if digest != self._read_record()[1]:
            raise InputError(f"cannot resume {self.path}: the questions or the rules are not those that it began with")
        for state in self.list_states()[-1:]:
            _verify_checksums(state)
        shutil.rmtree(self.staging_path, ignore_errors=True)
        for temporary in [*self.path.glob(".logicqa-*"), *self.path.glob(".tmp*")]:  # ours, and safetensors'
            temporary.unlink()

    def list_states(self) -> list[Path]:
        """The complete states, the newest last."""
        paths = [path for path in self.staging_path.parent.glob("step-*") if re.fullmatch(r"step-\d+", path.name)]
        return sorted(paths, key=lambda path: int(path.name.removeprefix("step-")))

    def commit_state(self, step: int) -> None:
        older_states, staged = self.list_states(), self.staging_path / f"checkpoint-{step}"
        write_text(staged / CHECKSUMS, json.dumps({path.name: _compute_checksum(path) for path in staged.iterdir()}))
        staged.rename(self.staging_path.parent / f"step-{step}")
        for state in older_states:
            shutil.rmtree(state)

    def remove_states(self) -> None:
        shutil.rmtree(self.staging_path.parent, ignore_errors=True)


def _iter_unused_paths(model: str) -> Iterator[Path]:
    paths = (DEFAULT_PARENT / (model if number == 1 else f"{model}-{number}") for number in count(1))
    return (path for path in paths if not os.path.lexists(path))


def _compute_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, 2**22), b""):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _verify_checksums(state: Path) -> None:
    if not (state / CHECKSUMS).exists():  # earlier releases wrote none
        return
    name = CHECKSUMS
    try:
        for name, expected in json.loads((state / CHECKSUMS).read_bytes()).items():
            if _compute_checksum(state / name) != expected:
                raise ValueError("checksum mismatch")
    except (OSError, ValueError, AttributeError):
        raise InputError(
            f"cannot resume: {state} is damaged ({name} is not as it was saved). Remove it to start the run again"
        ) from None
