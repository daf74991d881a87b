"""Runs a job from the user's file to the user's output: one text, or a batch with a progress bar."""

import os
import re
import sys
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

lazy from tqdm import tqdm

from logicqa.logic.batch.execution import run_batch
from logicqa.logic.batch.jobs import Job, load_in_dedicated_process
from logicqa.logic.batch.rows import Row, count_rows, read_rows
from logicqa.logic.document import Document, read_document
from logicqa.logic.errors import InputError, LogicQAError
from logicqa.logic.files import check_output, get_display_name, open_output, write_text
from logicqa.logic.formats import BATCH_FORMATS, choose_format

BATCH_SUFFIXES = (".jsonl", ".ndjson")
# Read as prose, these would give a result that looks right and is not.
DATA_SUFFIXES = (".json", ".csv", ".tsv")
JSON_ROW = re.compile(r'\s*\{\s*"\w+"\s*:')


@dataclass(frozen=True, slots=True)
class RunOptions:
    """The options that all engine commands share."""

    file: str
    format: str | None = None
    output: str | None = None
    batch: bool = False
    worker_count: int = 1
    scheduler: str | None = None

    @property
    def is_batch(self) -> bool:
        return self.batch or self.file.lower().endswith(BATCH_SUFFIXES)


def run_file(job: Job, options: RunOptions) -> None:
    """Validate the options, then run the job on the file."""
    check_output(options.output, [options.file])
    if options.scheduler is not None and options.worker_count > 1:
        raise InputError("--workers and --scheduler exclude each other: a cluster has its own workers")
    if options.is_batch:
        _run_batch_file(job, options)
        return
    if options.scheduler is not None:
        raise InputError("--scheduler needs a batch: give a .jsonl file, or add --batch")
    format = choose_format(options.format, options.output, job.formats, "the result")
    defaults = {name: value for name, value in job.get_row_defaults().items() if value is not None}
    row = Row(options.file, _read_prose(options.file), **defaults)
    load_in_dedicated_process(job)
    [result] = job.run([row])
    write_text(options.output, result.export(format))


def _read_prose(file: str) -> Document:
    if file.count(" ") > 1 and not Path(file).suffix[1:].isalnum() and not os.path.exists(file):
        raise InputError('FILE is the name of a file. To give the text itself, write  echo "..." | logicqa ... -')
    document = read_document(file)
    if (suffix := Path(file).suffix.lower()) in DATA_SUFFIXES:
        raise InputError(
            f"{file} is {suffix[1:].upper()}, not prose: for a batch, write a .jsonl file "
            'with one {"id": ..., "text": "..."} on each line'
        )
    if JSON_ROW.match(document.text):
        raise InputError(f"{get_display_name(file)} holds JSON, not prose: to read each line as a row, add --batch")
    return document


def _run_batch_file(job: Job, options: RunOptions) -> None:
    format = choose_format(options.format, options.output, BATCH_FORMATS, "a batch")
    rows = read_rows(options.file, {"text": None, **job.get_row_defaults()})
    first_row = next(rows)  # an unusable file stops the run before anything is loaded
    row_count = failure_count = 0
    with (
        open_output(options.output) as stream,
        closing(run_batch(job, chain([first_row], rows), format, options.worker_count, options.scheduler)) as outputs,
        tqdm(
            outputs,
            total=count_rows(options.file),
            unit=" rows",
            delay=1,
            mininterval=0.2 if sys.stderr.isatty() else 10,
            disable=options.output is None and sys.stdout.isatty(),
        ) as progress,
    ):
        for output in progress:
            stream.write(output.text)
            stream.flush()
            row_count += 1
            failure_count += output.failed
    if failure_count:
        raise LogicQAError(
            f"{failure_count:,} of {row_count:,} rows failed; the output gives each one's line and cause"
        )
