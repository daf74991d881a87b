"""The `logicqa` command: options in, one library call, result out.

Each command imports what it needs. `lazy import` is not used, because `train` also runs on Python 3.12.
"""

import io
import os
import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer
from typer import Argument, Option

from logicqa.logic import InputError, LogicQAError
from logicqa.logic.files import STDIN, check_output, make_printable
from logicqa.logic.formats import ARGUMENT_FORMATS, ASK_FORMATS, CHECK_FORMATS, GRAPH_FORMATS, RULES_FORMATS
from logicqa.neural.config import Backend, Layout, Model, Precision

if TYPE_CHECKING:
    from logicqa.logic.proof import Aligner
    from logicqa.logic.results import Result

DEFAULT_WORKER_COUNT = min(8, os.cpu_count() or 1)
NEURAL_MODULES = ("torch", "transformers", "accelerate", "safetensors", "huggingface_hub", "matplotlib", "pyarrow")
EXTRA_BY_MODULE = dict.fromkeys(NEURAL_MODULES, "neural") | {"distributed": "distributed"}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


class GraphKind(StrEnum):
    TLG = "tlg"
    DAGN = "dagn"


def _make_format_option(formats: Sequence[str]) -> Any:
    return Option("--format", "-f", metavar="NAME", help=f"One of {', '.join(formats)}. [default: text]")


File = Annotated[
    str, Argument(metavar="FILE", help="Text, Markdown, HTML, Word, PDF, a .jsonl batch, or - for standard input.")
]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="PATH", help="Write to this file. Its ending picks the format.")
]
Loose = Annotated[bool, Option("--loose", help="Accept looser matches of wording, and list each as an assumption.")]
Align = Annotated[bool, Option("--align", help="As --loose, and let a neural model link paraphrases.")]
Given = Annotated[list[str] | None, Option(metavar="TEXT", help="A fact about your own case. It can be repeated.")]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Processor time for each proof; then it is unknown. [default: 20]")
]
Batch = Annotated[bool, Option("--batch", help="Read FILE as JSON Lines whatever its name.")]
Workers = Annotated[int, Option(min=1, max=256, metavar="N", help="Processes that share a batch.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run a batch on the Dask cluster of this scheduler.")]
Parser = Annotated[str | None, Option(metavar="NAME|DIR", help="The spaCy pipeline. [default: en_core_web_sm]")]

Checkpoint = Annotated[str, Argument(metavar="CHECKPOINT", help="The folder that train wrote.")]
Data = Annotated[
    str,
    Option(metavar="FILE", help="Questions: JSON, JSON Lines, CSV, Parquet, LogiQA's text, typed text or prepared."),
]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Use only the first N questions of a file.")]
Rules = Annotated[str | None, Option(metavar="NAME|PATH", help="AdaLoGN's extension rules. [default: adalogn]")]
Depth = Annotated[int | None, Option(min=1, metavar="N", help="Rounds of inference for candidates. [default: 2]")]
BACKEND_OPTION = Option(help="auto is DGL where it serves the device. [default: auto]", show_default=False)
PRECISION_OPTION = Option(help="auto is bf16 or fp16 where the hardware has it. [default: auto]", show_default=False)
GraphWorkers = Annotated[int, Option(min=1, max=256, metavar="N", help="Processes that build graphs.")]


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"logicqa {version('logicqa')}")
        raise typer.Exit


@app.callback()
def logicqa(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Logical reasoning over English text.

    \b
    Try:  logicqa ask policy.pdf --question "Can I get a refund?"
          logicqa infer-graph text.txt
          logicqa check text.txt --claim "The match is off."
          logicqa analyze text.txt --output report.html
    """


@app.command()
def ask(
    file: File,
    question: Annotated[
        str | None, Option(metavar="TEXT", help="A yes/no question; in a batch, for rows that have none.")
    ] = None,
    given: Given = None,
    interactive: Annotated[bool, Option("--interactive", help="Ask follow-up questions until it is decided.")] = False,
    align: Annotated[bool, Option("--align", help="Let a neural model link paraphrases.")] = False,
    timeout: Timeout = None,
    format: Annotated[str | None, _make_format_option(ASK_FORMATS)] = None,
    output: Output = None,
    batch: Batch = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    parser: Parser = None,
) -> None:
    """Answer your own question from the rules of a policy.

    The answer is yes, no, depends or unknown, with each condition and the next thing to find out.
    """
    from logicqa.logic.batch import jobs
    from logicqa.logic.batch.runner import RunOptions, run_file

    options = RunOptions(file, format, output, batch, workers, scheduler)
    if not (question or "").strip() and not options.is_batch:
        raise InputError('give the question, as in --question "Can I get a refund?"')
    if interactive and (options.is_batch or file == STDIN):
        raise InputError("--interactive reads your replies from standard input, so FILE must be a single document")
    job = jobs.AskJob(
        question=question,
        given=tuple(given or ()),
        interactive=interactive,
        load_aligner=_load_aligner if align else None,
        timeout=timeout,
        parser=parser,
    )
    run_file(job, options)


@app.command("rules")
def list_rules(
    file: File,
    format: Annotated[str | None, _make_format_option(RULES_FORMATS)] = None,
    output: Output = None,
    batch: Batch = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    parser: Parser = None,
) -> None:
    """List who must, may or must not do what, and under which conditions."""
    from logicqa.logic.batch import jobs
    from logicqa.logic.batch.runner import RunOptions, run_file

    run_file(jobs.RuleListJob(parser=parser), RunOptions(file, format, output, batch, workers, scheduler))


@app.command()
def infer_graph(
    file: File,
    rules: Annotated[
        str | None, Option(metavar="NAME|PATH", help="classical, adalogn or a rule file. [default: classical]")
    ] = None,
    depth: Annotated[
        int | None, Option(min=0, metavar="N", help="Stop after N rounds of inference. [default: when nothing is new]")
    ] = None,
    graph: Annotated[GraphKind, Option(help="The text logic graph, or DAGN's discourse graph.")] = GraphKind.TLG,
    checkpoint: Annotated[
        str | None, Option(metavar="DIR", help="Show which extensions this trained AdaLoGN admits for --option.")
    ] = None,
    option: Annotated[str | None, Option(metavar="TEXT", help="An answer option, for --checkpoint.")] = None,
    question: Annotated[str | None, Option(metavar="TEXT", help="The question, for --checkpoint.")] = None,
    format: Annotated[str | None, _make_format_option(GRAPH_FORMATS)] = None,
    output: Output = None,
    batch: Batch = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    parser: Parser = None,
) -> None:
    """Show a text's propositions, its logic, and what follows."""
    from logicqa.logic import load_rules
    from logicqa.logic.batch import jobs
    from logicqa.logic.batch.runner import RunOptions, run_file

    if (rules is not None or depth is not None) and (graph is GraphKind.DAGN or checkpoint):
        raise InputError(f"--rules and --depth do not go with {'--checkpoint' if checkpoint else '--graph dagn'}")
    if (checkpoint is None) != (option is None) or (question is not None and checkpoint is None):
        raise InputError("--checkpoint and --option go together, and --question needs both")
    check_output(output, [rules])
    job: jobs.Job
    if checkpoint is not None and option is not None:
        explain = partial(_explain_option, checkpoint=checkpoint, question=question or "", option=option, parser=parser)
        job = jobs.TextJob(function=explain, parser=parser)
    elif graph is GraphKind.DAGN:
        job = jobs.DiscourseGraphJob()
    else:
        job = jobs.LogicGraphJob(rules=load_rules(rules or "classical"), depth=depth, parser=parser)
    run_file(job, RunOptions(file, format, output, batch, workers, scheduler))


@app.command()
def check(
    file: File,
    claim: Annotated[
        str | None, Option(metavar="TEXT", help="A statement or yes/no question; in a batch, for rows that have none.")
    ] = None,
    given: Given = None,
    loose: Loose = False,
    align: Align = False,
    timeout: Timeout = None,
    format: Annotated[str | None, _make_format_option(CHECK_FORMATS)] = None,
    output: Output = None,
    batch: Batch = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    parser: Parser = None,
) -> None:
    """Prove or refute a claim from a text.

    The verdict is entailed, contradicted, unknown or inconsistent, with a proof or a counterexample.
    """
    from logicqa.logic.batch import jobs
    from logicqa.logic.batch.runner import RunOptions, run_file

    options = RunOptions(file, format, output, batch, workers, scheduler)
    if not (claim or "").strip() and not options.is_batch:
        raise InputError('give the claim to check, as in --claim "The match is off."')
    load_aligner = _load_aligner if align else None
    run_file(
        jobs.CheckJob(
            claim=claim,
            given=tuple(given or ()),
            loose=loose,
            load_aligner=load_aligner,
            timeout=timeout,
            parser=parser,
        ),
        options,
    )


@app.command()
def analyze(
    file: File,
    loose: Loose = False,
    align: Align = False,
    timeout: Timeout = None,
    format: Annotated[str | None, _make_format_option(ARGUMENT_FORMATS)] = None,
    output: Output = None,
    batch: Batch = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    parser: Parser = None,
) -> None:
    """Map an argument and find its gaps, fallacies and conflicts."""
    from logicqa.logic.batch import jobs
    from logicqa.logic.batch.runner import RunOptions, run_file

    job = jobs.AnalysisJob(loose=loose, load_aligner=_load_aligner if align else None, timeout=timeout, parser=parser)
    run_file(job, RunOptions(file, format, output, batch, workers, scheduler))


@app.command()
def train(
    model: Annotated[Model | None, Option(help="encoder is the baseline without a graph. [default: adalogn]")] = None,
    data: Annotated[str | None, Option(metavar="FILE", help="Training questions. [default: built-in ones]")] = None,
    dev: Annotated[str | None, Option(metavar="FILE", help="Questions by which the best epoch is chosen.")] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME|DIR", help="[default with --data: an NLI-tuned DeBERTa-v3, large on CUDA]")
    ] = None,
    output: Annotated[str | None, Option("--output", "-o", metavar="DIR", help="[default: a new one in runs/]")] = None,
    layout: Annotated[
        Layout | None, Option(help="One sequence a question, or one an option. [default: shared]")
    ] = None,
    preset: Annotated[
        str | None, Option(metavar="NAME|PATH", help="Published settings, such as adalogn-reclor, or a TOML file.")
    ] = None,
    variant: Annotated[str | None, Option(metavar="NAME", help="An ablation, such as no-ext, or aug for DAGN.")] = None,
    epochs: Annotated[int | None, Option(min=1, metavar="N", help="[default with --data: 5]")] = None,
    max_steps: Annotated[int | None, Option(min=1, metavar="N", help="Train for N steps, whatever --epochs.")] = None,
    limit: Limit = None,
    batch_size: Annotated[
        int | None, Option(min=1, metavar="N", help="Questions in a step, over all processes. [default: 16]")
    ] = None,
    learning_rate: Annotated[float | None, Option(metavar="X", help="[default: by the encoder's size]")] = None,
    max_length: Annotated[int | None, Option(metavar="N", help="Tokens, with one option. [default: 384]")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="[default: 42]")] = None,
    rules: Rules = None,
    depth: Depth = None,
    resume: Annotated[bool, Option("--resume", help="Go on with the interrupted run in --output.")] = False,
    save_steps: Annotated[int | None, Option(min=1, metavar="N", help="Save every N steps. [default: by time]")] = None,
    report_to: Annotated[list[str] | None, Option(metavar="NAME", help="tensorboard, wandb, mlflow, ...")] = None,
    memory: Annotated[
        float | None, Option(metavar="GB", help="Stay within this. [default: the GPU's memory, or 10 on a CPU]")
    ] = None,
    graph_backend: Annotated[Backend | None, BACKEND_OPTION] = None,
    precision: Annotated[Precision | None, PRECISION_OPTION] = None,
    deterministic: Annotated[
        bool | None, Option("--deterministic", help="Make a run on a GPU repeatable bit for bit, which is slower.")
    ] = None,
    workers: GraphWorkers = DEFAULT_WORKER_COUNT,
    parser: Parser = None,
) -> None:
    """Train AdaLoGN or DAGN on multiple-choice questions.

    Without --data, a small encoder learns built-in deduction questions in up to 20 minutes on a CPU.
    """
    _block_triton_import()
    from logicqa.bridge import commands

    options = commands.TrainingOptions(
        model=model,
        data=data,
        dev=dev,
        encoder=encoder,
        layout=layout,
        preset=preset,
        variant=variant,
        epochs=epochs,
        max_steps=max_steps,
        limit=limit,
        batch_size=batch_size,
        learning_rate=learning_rate,
        max_length=max_length,
        seed=seed,
        rules=rules,
        depth=depth,
        save_steps=save_steps,
        report_to=report_to,
        memory=memory,
        graph_backend=graph_backend,
        precision=precision,
        deterministic=deterministic,
        workers=workers,
        parser=parser,
    )
    commands.run_training(options.to_settings(), output, resume=resume)


@app.command()
def evaluate(
    checkpoint: Checkpoint,
    data: Data,
    limit: Limit = None,
    plot_relevance: Annotated[
        str | None, Option(metavar="PATH", help="Draw AdaLoGN's relevance scores as PNG, SVG or PDF.")
    ] = None,
    format: Annotated[
        str | None, Option("--format", "-f", metavar="NAME", help="text or json. [default: text]")
    ] = None,
    output: Output = None,
    graph_backend: Annotated[Backend, BACKEND_OPTION] = "auto",
    precision: Annotated[Precision, PRECISION_OPTION] = "auto",
    workers: GraphWorkers = DEFAULT_WORKER_COUNT,
    parser: Parser = None,
) -> None:
    """Measure a trained model's accuracy on labelled questions."""
    _block_triton_import()
    from logicqa.bridge import commands

    model = commands.ReasonerOptions(checkpoint, graph_backend, precision, parser, workers)
    commands.run_evaluation(model, data, limit=limit, plot=plot_relevance, format=format, output=output)


@app.command()
def predict(
    checkpoint: Checkpoint,
    data: Data,
    limit: Limit = None,
    explain: Annotated[bool, Option("--explain", help="Show each option's graph, extensions and proof.")] = False,
    format: Annotated[
        str | None,
        Option("--format", "-f", metavar="NAME", help="text, json, csv, npy, or html with --explain. [default: text]"),
    ] = None,
    output: Output = None,
    graph_backend: Annotated[Backend, BACKEND_OPTION] = "auto",
    precision: Annotated[Precision, PRECISION_OPTION] = "auto",
    workers: GraphWorkers = DEFAULT_WORKER_COUNT,
    parser: Parser = None,
) -> None:
    """Answer multiple-choice questions with a trained model."""
    _block_triton_import()
    from logicqa.bridge import commands

    model = commands.ReasonerOptions(checkpoint, graph_backend, precision, parser, workers)
    commands.run_prediction(model, data, limit=limit, explain=explain, format=format, output=output)


@app.command()
def prepare(
    data: Data,
    output: Annotated[
        str, Option("--output", "-o", metavar="PATH", help="The file to write, to pass as --data later.")
    ],
    rules: Rules = None,
    depth: Depth = None,
    limit: Limit = None,
    workers: GraphWorkers = DEFAULT_WORKER_COUNT,
    parser: Parser = None,
) -> None:
    """Build the graphs of questions, to train without spaCy."""
    from logicqa.bridge import commands

    commands.run_preparation(data, output, rules=rules, depth=depth, limit=limit, workers=workers, parser=parser)


def _block_triton_import() -> None:
    """torch imports Triton if it can. No command uses it, and on Python 3.15 it prints leak reports at exit."""
    if "torch" not in sys.modules:
        sys.modules["triton"] = None  # type: ignore[assignment]  # makes `import triton` fail


@cache
def _load_aligner() -> "Aligner":
    _block_triton_import()
    from logicqa.bridge.align import NliAligner

    return NliAligner()


def _explain_option(text: str, *, checkpoint: str, question: str, option: str, parser: str | None) -> "Result":
    _block_triton_import()
    from logicqa.bridge.inference.extended_graph import explain_option

    return explain_option(checkpoint, text, question, option, parser)


def _exit_with_error(message: str, status: int) -> NoReturn:
    print(f"error: {make_printable(message)}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="logicqa")
    except LogicQAError as error:
        _exit_with_error(str(error), 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        _exit_with_error(": ".join(map(str, filter(None, (error.filename, error.strerror or error)))), 1)
    except MemoryError:
        _exit_with_error("out of memory", 1)
    except ModuleNotFoundError as error:
        if (extra := EXTRA_BY_MODULE.get((error.name or "").partition(".")[0])) is None:
            raise
        _exit_with_error(f'this needs the {extra} extra: run  pip install ".[{extra}]"  in the logicqa directory', 2)


if __name__ == "__main__":
    main()
