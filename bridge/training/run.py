"""A training run, from top to bottom."""

import hashlib
import math
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import PartialState
from accelerate.utils import broadcast_object_list
from safetensors import SafetensorError
from transformers import TrainerCallback, set_seed
from transformers.integrations.integration_utils import TensorBoardCallback, get_available_reporting_integrations

from logicqa.bridge.data.deduction import generate_questions
from logicqa.bridge.data.graphs import GraphConfig
from logicqa.bridge.data.question_files import read_questions
from logicqa.bridge.data.question_sets import QuestionSet
from logicqa.bridge.inference.evaluation import Evaluation, evaluate
from logicqa.bridge.inference.reasoner import Reasoner
from logicqa.bridge.modeling.checkpoint import Checkpoint
from logicqa.bridge.modeling.models import ChoiceModel, build_model
from logicqa.bridge.modeling.pretrained import load_encoder
from logicqa.bridge.progress import format_count, log_notice, track_progress
from logicqa.bridge.training.callbacks import CheckpointCallback, ProgressCallback
from logicqa.bridge.training.report import Run, write_report
from logicqa.bridge.training.run_directory import RunDirectory
from logicqa.bridge.training.settings import DEFAULT_ENCODERS, WITHOUT_HINTS, Settings
from logicqa.logic.errors import InputError, LogicQAError
from logicqa.logic.files import FilePath
from logicqa.neural.batch import Batch
from logicqa.neural.encoder import Encoder
from logicqa.neural.graph_ops import DglGraph
from logicqa.neural.hardware import GIGABYTE, get_default_device, select_dtype, use_deterministic_kernels
from logicqa.neural.trainer import Arguments, ChoiceTrainer, DivergenceError

LEARNING_RATES = {1024: 1e-5, 768: 2e-5, 0: 1e-4}  # by the minimum hidden size
ADALOGN_SMOOTHING = 0.25
GPU_LOG_STEPS = 16  # a log waits for the device
NO_QUESTIONS = QuestionSet("", ())


class Splits(NamedTuple):
    train: QuestionSet
    dev: QuestionSet = NO_QUESTIONS  # selects the best epoch
    test: QuestionSet = NO_QUESTIONS  # scored once, at the end


def train(
    settings: Settings,
    output: FilePath | None = None,
    *,
    resume: bool = False,
    callbacks: Sequence[TrainerCallback] = (),
) -> Run:
    """Trains a model and saves it in `output`, by default a new directory under runs/."""
    processes = PartialState(cpu=get_default_device().type == "cpu")
    settings = settings.merge_preset()
    selected = RunDirectory.select(None if output is None else Path(output), settings.model, resume)
    directory, is_resuming = broadcast_object_list([selected, resume and selected.is_started])
    if is_resuming and not directory.is_started:
        raise InputError(f"cannot resume: {directory.path} must be a directory that all machines share")
    with ExitStack() as stack:
        if is_resuming and processes.is_main_process and not directory.is_finished:
            stack.enter_context(directory.lock())
        settings = directory.resolve_settings(settings) if is_resuming else settings.resolve()
        if is_resuming and directory.is_finished:
            log_notice(f"The run in {directory.path} has already finished.")
            return Run.load(directory)
        if resume and not is_resuming:
            log_notice(f"There is no run to resume in {directory.path}, so a new one starts.")
        _check_trackers(settings.report_to)

        splits = _read_splits(settings)
        settings = _disable_unavailable_hints(settings, splits)
        settings = settings.model_copy(update={"encoder": settings.encoder or DEFAULT_ENCODERS[processes.device.type]})
        checkpoint, splits = _build_checkpoint(settings, splits, processes)
        (batches, truncated_count), (dev_batches, _) = (_featurize(split, checkpoint) for split in splits[:2])

        contents = splits.train.questions, splits.dev.questions, checkpoint.graph_config.rules
        digest = hashlib.sha256(ascii(contents).encode()).hexdigest()
        if processes.is_main_process and is_resuming:
            directory.reopen(digest)
        elif processes.is_main_process:
            directory = directory.create(settings.model)
            stack.enter_context(directory.lock())
            directory.start(settings, digest)
        [directory] = broadcast_object_list([directory])

        arguments = _build_arguments(settings, checkpoint.model, directory, processes)
        _log_run_config(settings, checkpoint.model, arguments, splits)
        eval_steps = math.ceil(len(batches) / settings.batch_size) if dev_batches else None
        saver, bar = CheckpointCallback(directory, checkpoint, eval_steps, settings.save_steps), ProgressCallback()
        model = checkpoint.model
        trainer = ChoiceTrainer(model, model.encoder, arguments, batches, dev_batches, [saver, bar, *callbacks])
        if settings.deterministic:
            stack.enter_context(use_deterministic_kernels())
        start_time = time.monotonic()
        with saver.handle_signals(), closing(bar):
            _run_trainer(trainer, directory)

        if processes.is_main_process:
            seconds = round(time.monotonic() - start_time, 1)
            summary = {"questions": len(batches), "truncated": truncated_count, "seconds": seconds}
            test = _evaluate_saved_model(directory, settings, splits.test) if splits.test else None
            source = Path(splits.train.name).name if settings.data else "logicqa's built-in deduction questions"
            write_report(directory, settings, source, checkpoint, arguments, trainer.state.log_history, summary, test)
            directory.remove_states()
    run: Run = broadcast_object_list([Run.load(directory) if processes.is_main_process else None])[0]
    return run


def _check_trackers(names: Sequence[str]) -> None:
    for name in names:
        if name not in ("none", "all", *get_available_reporting_integrations()):
            raise InputError(f"cannot report to {name!r}: name an installed tracker, such as tensorboard or wandb")


def _read_splits(settings: Settings) -> Splits:
    if settings.data is not None:
        sources = [settings.data] if settings.dev is None else [settings.data, settings.dev]
        return Splits(*(read_questions(source).take(settings.limit).require_labels() for source in sources))
    log_notice("No --data was given, so this run uses the built-in deduction questions.")
    return Splits(*(generate_questions(split, settings.limit) for split in Splits._fields))


def _disable_unavailable_hints(settings: Settings, splits: Splits) -> Settings:
    """A file that was prepared without hints trains without them, and so without spaCy, unless they are set."""
    names = [split.name for split in splits if split.graph_config and not split.graph_config.hints]
    without_hints = Settings.from_dict(WITHOUT_HINTS | settings.explicit_values)
    if not names or without_hints.to_model_config().needs_hints or not settings.to_model_config().needs_hints:
        return settings
    log_notice(f"{names[0]} has no marks or verdicts, so AdaLoGN trains as published. To use them, prepare it again.")
    return without_hints


def _build_checkpoint(settings: Settings, splits: Splits, processes: PartialState) -> tuple[Checkpoint, Splits]:
    """The untrained model on its device, and the splits with their graphs."""
    config = replace(_resolve_graph_config(settings, splits.train), hints=settings.to_model_config().needs_hints)
    set_seed(settings.seed)
    encoder, vocabulary = load_encoder(str(settings.encoder), settings.attention_dropout, settings.hidden_dropout)
    model = build_model(_resolve_layout(settings, encoder).to_model_config(), encoder)
    model.move_to(processes.device, settings.graph_backend)
    encoder.transformer.get_input_embeddings().requires_grad_(settings.train_word_embeddings)
    with processes.main_process_first():  # the others then read the graphs from the cache
        questions, dev = (split.with_graphs(config, settings.parser, settings.workers) for split in splits[:2])
    passages = frozenset(question.passage_key for question in questions.questions)
    config = replace(questions.graph_config or config, hints=config.hints)
    return Checkpoint(model, vocabulary, config, passages), Splits(questions, dev, splits.test)


def _resolve_graph_config(settings: Settings, questions: QuestionSet) -> GraphConfig:
    if settings.model == "adalogn" and questions.graph_config and settings.rules is None and settings.depth is None:
        return questions.graph_config
    return GraphConfig.for_model(settings.model, settings.variant, settings.rules, settings.depth)


def _resolve_layout(settings: Settings, encoder: Encoder) -> Settings:
    if settings.layout == "paper" or encoder.supports_shared_layout:
        return settings
    log_notice(f"{settings.encoder} cannot take the shared layout exactly, so each option gets its own sequence.")
    return settings.model_copy(update={"layout": "paper"})


def _build_arguments(
    settings: Settings, model: ChoiceModel, directory: RunDirectory, processes: PartialState
) -> Arguments:
    is_cuda, dtype = processes.device.type == "cuda", select_dtype(processes.device, settings.precision)
    default_rate = next(rate for width, rate in LEARNING_RATES.items() if model.width >= width)
    default_smoothing = ADALOGN_SMOOTHING if settings.model == "adalogn" else 0.0
    # A CUDA graph cannot hold an all-reduce hook, a loss scaler, DGL's graph construction or an unknown encoder.
    can_capture = is_cuda and processes.num_processes == 1 and dtype != torch.float16
    can_capture = can_capture and model.graph_type is not DglGraph and model.encoder.stack is not None
    return Arguments(
        output_dir=str(directory.staging_path),
        run_name=directory.path.name,
        report_to=list(settings.report_to) or "none",
        batch_size=settings.batch_size,
        per_device_train_batch_size=settings.batch_size,
        num_train_epochs=settings.epochs,
        max_steps=settings.max_steps or -1,
        learning_rate=settings.learning_rate or default_rate,
        head_learning_rate=settings.head_learning_rate,
        warmup_steps=settings.warmup,
        hold=settings.hold,
        weight_decay=settings.weight_decay,
        adam_epsilon=settings.adam_epsilon,
        smoothing=default_smoothing if settings.label_smoothing is None else settings.label_smoothing,
        seed=settings.seed,
        memory=settings.memory and settings.memory * GIGABYTE,
        cuda_graphs=can_capture and settings.cuda_graphs and not settings.deterministic,
        use_cpu=not is_cuda,
        bf16=dtype == torch.bfloat16,
        fp16=dtype == torch.float16,
        logging_steps=settings.log_steps or (GPU_LOG_STEPS if is_cuda else 1),
        logging_nan_inf_filter=False,
        save_strategy="no",  # CheckpointCallback schedules the saves
        disable_tqdm=True,
        ddp_broadcast_buffers=False,  # processes make different numbers of forward passes
        ddp_find_unused_parameters=False,
    )


def _featurize(questions: QuestionSet, checkpoint: Checkpoint) -> tuple[list[Batch], int]:
    """A batch for each question, and the number of truncated questions."""
    featurizer = checkpoint.featurizer
    tokenized = list(featurizer.tokenize(questions.questions, questions.graphs))
    if truncated_count := sum(each.truncated for each in tokenized):
        log_notice(featurizer.format_truncation_notice(truncated_count, len(questions), questions.name))
    tracked = track_progress(tokenized, len(questions), "Tokenising")
    return [featurizer.build_batch([each]) for each in tracked], truncated_count


def _log_run_config(settings: Settings, model: ChoiceModel, arguments: Arguments, splits: Splits) -> None:
    backend = "" if settings.model == "encoder" else f", {'DGL' if model.graph_type is DglGraph else 'torch'} graphs"
    log_notice(
        f"Training {model.settings.name} from {settings.encoder} on {format_count(len(splits.train), 'question')} "
        f"({model.settings.layout} layout, {arguments.hardware}{backend})."
    )
    if not splits.dev:
        log_notice("Without --dev, the last step's model is kept and not the best epoch's.")


def _run_trainer(trainer: ChoiceTrainer, directory: RunDirectory) -> None:
    for callback in trainer.callback_handler.callbacks:
        if isinstance(callback, TensorBoardCallback):  # by default it would write into the staging directory
            callback.logging_dir = callback.logging_dir or str(directory.path / "tensorboard")
    path, states = directory.path, directory.list_states()
    if states:
        log_notice(f"Resuming {path} from {states[-1].name.replace('-', ' ')}.")
    try:
        trainer.train(str(states[-1]) if states else None)
    except DivergenceError as error:
        status = f"The last good checkpoint is in {path}" if directory.list_states() else "No checkpoint was saved yet"
        raise LogicQAError(f"{error}. {status}; try a lower --learning-rate") from None
    except torch.OutOfMemoryError:
        raise LogicQAError("the GPU ran out of memory: add --resume and a lower --memory") from None
    except Exception as error:  # torch, safetensors and json each have their own errors for a damaged file or full disk
        if states and not trainer.has_started:
            raise InputError(f"cannot resume: {states[-1]} is damaged. Remove it to start the run again") from error
        if trainer.control.should_save or isinstance(error, SafetensorError):
            raise LogicQAError(f"cannot save into {path}: if the disk is full, free space and add --resume") from error
        raise
    if trainer.state.global_step < trainer.state.max_steps:
        log_notice(f"Stopped at step {trainer.state.global_step}. To continue: logicqa train --resume --output {path}")
        raise KeyboardInterrupt


def _evaluate_saved_model(directory: RunDirectory, settings: Settings, questions: QuestionSet) -> Evaluation:
    reasoner = Reasoner.from_pretrained(
        directory.path, graph_backend=settings.graph_backend, precision=settings.precision, parser=settings.parser
    )
    return evaluate(reasoner, questions)
