"""Trainer callbacks that schedule logs, evaluations and saves, stop on a signal, and show progress."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from logicqa.bridge.modeling.checkpoint import Checkpoint
from logicqa.bridge.progress import log_notice, track_progress
from logicqa.bridge.training.run_directory import RunDirectory

MIN_SAVE_INTERVAL_SECONDS = 30
SAVE_INTERVAL_FACTOR = 20  # times the duration of a save, so saving takes at most 5% of the time


def get_best_evaluation(history: list[dict[str, float]]) -> dict[str, float] | None:
    """The earliest log with the highest dev accuracy."""
    return max((log for log in history if "eval_accuracy" in log), key=lambda log: log["eval_accuracy"], default=None)


class CheckpointCallback(TrainerCallback):
    """Keeps the best model in the run directory, and a state from which the run can resume."""

    def __init__(
        self, directory: RunDirectory, checkpoint: Checkpoint, eval_steps: int | None, save_steps: int | None
    ) -> None:
        self.directory, self.checkpoint = directory, checkpoint
        self.eval_steps, self.save_steps = eval_steps, save_steps
        self.received_signal = False
        self.save_start_time = time.monotonic()
        self.next_save_time = self.save_start_time + MIN_SAVE_INTERVAL_SECONDS

    @contextmanager
    def handle_signals(self) -> Iterator[None]:
        """SIGINT or SIGTERM saves and stops after the current step. A second SIGINT stops at once."""

        def request_stop(signal_number: int, _: object) -> None:
            if self.received_signal and signal_number == signal.SIGINT and PartialState().num_processes == 1:
                raise KeyboardInterrupt
            self.received_signal = True

        numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
        previous_handlers = {number: signal.signal(number, request_stop) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous_handlers.items():
                signal.signal(number, handler)

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        step, is_last = state.global_step, state.global_step >= state.max_steps
        is_log_step = step % args.logging_steps == 0
        self.save_start_time = time.monotonic()
        flags = [self.received_signal, self.save_start_time >= self.next_save_time]
        if args.world_size > 1:
            # Clocks and signals differ between processes, and the all-reduce synchronises with the device.
            flags = (
                reduce(torch.tensor(flags, device=args.device).float(), "sum").tolist() if is_log_step else [False] * 2
            )
        should_stop, is_save_time = map(bool, flags)
        is_save_due = step % self.save_steps == 0 if self.save_steps else is_save_time
        control.should_evaluate = self.eval_steps is not None and (is_last or step % self.eval_steps == 0)
        control.should_save = not is_last and (is_save_due or should_stop)
        control.should_training_stop = is_last or should_stop
        # The NaN check is part of logging, so a log precedes everything that can save weights.
        control.should_log = is_log_step or is_last or control.should_evaluate or control.should_save

    def on_evaluate(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        self.save_start_time = time.monotonic()
        if get_best_evaluation(state.log_history) is state.log_history[-1]:
            self._save_model(state)
            control.should_save = state.global_step < state.max_steps  # the state must record which model is kept

    def on_save(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        PartialState().wait_for_everyone()
        if get_best_evaluation(state.log_history) is None:
            self._save_model(state)
        if state.is_world_process_zero:
            self.directory.commit_state(state.global_step)
        now = time.monotonic()
        self.next_save_time = now + max(MIN_SAVE_INTERVAL_SECONDS, SAVE_INTERVAL_FACTOR * (now - self.save_start_time))

    def on_train_end(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        if self.eval_steps is None and state.global_step >= state.max_steps:
            self._save_model(state)

    def _save_model(self, state: TrainerState) -> None:
        if state.is_world_process_zero:
            self.checkpoint.save_pretrained(self.directory.path)


class ProgressCallback(TrainerCallback):
    def on_train_begin(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        self.bar = track_progress(None, state.max_steps, "Training", "step", initial=state.global_step, delay=0)

    def on_log(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any) -> None:
        log = state.log_history[-1]
        if "loss" in log:
            losses = [entry["loss"] for entry in state.log_history[-20:] if "loss" in entry]
            self.bar.set_postfix_str(f"loss {sum(losses) / len(losses):.3f}", refresh=False)
            self.bar.update(state.global_step - self.bar.n)
        elif "eval_accuracy" in log:
            log_notice(
                f"Epoch {log['epoch']:.3g}: dev accuracy {log['eval_accuracy']:.1f}%, loss {log['eval_loss']:.3f}"
            )

    def close(self) -> None:
        if hasattr(self, "bar"):
            self.bar.close()
