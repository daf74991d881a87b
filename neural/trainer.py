"""The Hugging Face Trainer, for models that map a `Batch` to scores.

An optimiser step has the same questions on any hardware. Each process takes its shard of them, and splits that into
as many micro-batches as its memory requires.
"""

import math
import random
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from logicqa.neural import hardware
from logicqa.neural.batch import Batch
from logicqa.neural.batching import StepSampler, count_padded_tokens, get_length, split_micro_batches
from logicqa.neural.cuda_graphs import GraphedBackward, plan_shapes
from logicqa.neural.encoder import Encoder
from logicqa.neural.scoring import compute_choice_losses, score_batches

MIN_GRAPHED_STEPS = 100  # a shorter run does not amortise the captures
PLANNED_STEPS = 300  # the sample from which the static shapes are chosen


class DivergenceError(ArithmeticError):
    """The loss or its gradient is not finite."""


@dataclass
class Arguments(TrainingArguments):
    """`batch_size` counts the questions of a step over all processes."""

    batch_size: int = 16
    head_learning_rate: float | None = None  # outside the encoder
    hold: float = 0.0  # the fraction of the steps after the warm-up that keep the peak rate
    smoothing: float = 0.0
    memory: float | None = None  # bytes for each process
    cuda_graphs: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[no-untyped-call]
        # Without bf16 or fp16, Transformers would take the value of `accelerate launch --mixed_precision`.
        self.mixed_precision = "bf16" if self.bf16 else "fp16" if self.fp16 else "no"

    @property
    def n_gpu(self) -> int:
        return min(1, super().n_gpu)  # several GPUs take a process each, never DataParallel

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.bf16 else torch.float16 if self.fp16 else torch.float32

    @property
    def hardware(self) -> str:
        device = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "CPU"
        processes = f"{self.world_size} processes, " if self.world_size > 1 else ""
        return f"{processes}{device}, {'bf16' if self.bf16 else 'fp16' if self.fp16 else 'fp32'}"


class ChoiceTrainer(Trainer):
    args: Arguments
    model: nn.Module

    def __init__(
        self,
        model: nn.Module,
        encoder: Encoder,
        args: Arguments,
        questions: Sequence[Batch],
        dev: Sequence[Batch],
        callbacks: Sequence[TrainerCallback],
    ) -> None:
        super().__init__(model, args, callbacks=list(callbacks))
        self.remove_callback(PrinterCallback)  # it prints every log to standard output
        self.encoder, self.dev = encoder, dev
        self.has_started = False  # true once any saved state is loaded
        self.sampler = StepSampler(questions, args.batch_size, args.seed)
        self.graphed_backward: GraphedBackward | None = None
        row_length = sorted(map(get_length, questions))[len(questions) * 9 // 10]
        memory = self.memory = args.memory or hardware.get_usable_memory(args.device)
        gradient_bytes = sum(weight.nbytes for weight in model.parameters() if weight.requires_grad)
        if args.world_size > 1 or args.cuda_graphs:  # both keep a copy of the gradients
            memory -= gradient_bytes
        if gradient_bytes > memory / 50:  # a small model has memory for the kernels, and gains more from them
            hardware.limit_kernel_caches()
        self.token_budget = hardware.estimate_token_budget(model, encoder.config, row_length, args.dtype, memory)

    def get_train_dataloader(self) -> Any:
        return self.sampler

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> Any:
        return replace(dataloader, skipped_steps=num_batches)

    def get_batch_samples(self, epoch_iterator: Any, num_batches: int, device: torch.device) -> tuple[list[Any], None]:
        if not self.has_started:
            self.has_started = True
            if self.args.cuda_graphs and self.state.max_steps - self.state.global_step >= MIN_GRAPHED_STEPS:
                self._capture_graphs()
        return [{"questions": next(epoch_iterator)}], None

    def _capture_graphs(self) -> None:
        """The graphs keep their memory, so they get half of the token budget and the eager steps the other half."""
        budget = self.token_budget // 2
        steps = [step for step in islice(self.sampler, PLANNED_STEPS) if count_padded_tokens(step) <= budget]
        if 2 * len(steps) < min(PLANNED_STEPS, len(self.sampler)):
            return
        self.model.train()
        parameters = [weight for weight in self.model.parameters() if weight.requires_grad]
        shapes = plan_shapes(map(Batch.concatenate, steps))
        self.graphed_backward, self.token_budget = (
            GraphedBackward(self._compute_padded_loss, parameters, shapes),
            budget,
        )

    def _compute_padded_loss(self, batch: Batch) -> Tensor:
        """The mean over the real questions of a batch from `pad_to`: those with options, except the last."""
        is_real = batch.options.sizes[:-1] > 0
        return (self.model(batch, self.args.smoothing)[:-1] * is_real).sum() / is_real.sum()

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        args, pretrained = self.args, set(self.encoder.parameters())
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for weight in self.model.parameters():
            if weight.requires_grad:
                rate = args.learning_rate if weight in pretrained else args.head_learning_rate or args.learning_rate
                groups.setdefault((rate, args.weight_decay if weight.ndim > 1 else 0.0), []).append(weight)
        settings = [{"params": weights, "lr": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()]
        self.optimizer = torch.optim.AdamW(settings, eps=args.adam_epsilon, fused=True)
        return self.optimizer

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        optimizer = optimizer or self.optimizer
        warmup = self.args.get_warmup_steps(num_training_steps)
        decay = max(1.0, (num_training_steps - warmup) * (1 - self.args.hold))
        self.lr_scheduler = torch.optim.lr_scheduler.LambdaLR(
            optimizer,
            lambda step: step / warmup if step < warmup else min(1.0, (num_training_steps - step) / decay),
        )
        return self.lr_scheduler

    def training_step(self, model: nn.Module, inputs: dict[str, Any], num_items_in_batch: Any = None) -> Tensor:
        questions, rank, world_size = inputs["questions"], self.args.process_index, self.args.world_size
        # Dropout is a function of the step, so a resumed run repeats it.
        set_seed = torch.cuda.manual_seed if self.args.device.type == "cuda" else torch.manual_seed
        set_seed(random.Random(f"{self.args.seed} {self.state.global_step} {rank}").getrandbits(63))
        if self.graphed_backward and (loss := self.graphed_backward.replay(Batch.concatenate(questions))) is not None:
            return loss
        shard = questions[rank::world_size]
        # A process with an empty shard must still join the all-reduce, which averages over processes.
        weight = world_size / len(questions) if shard else 0.0
        micro_batches = split_micro_batches(shard or questions[:1], self.token_budget)
        total_loss = torch.zeros((), device=self.args.device)
        if self.args.device.type == "cpu":
            hardware.trim_heap(self.memory)
        model.train()
        for micro_batch in micro_batches:
            self.encoder.set_checkpointing(count_padded_tokens(micro_batch) > self.token_budget)
            with nullcontext() if micro_batch is micro_batches[-1] else self.accelerator.no_sync(model):
                loss = weight * model(Batch.concatenate(micro_batch), self.args.smoothing).sum()
                self.accelerator.backward(loss)
            total_loss += loss.detach()
        return total_loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        """A log precedes every save, and its loss covers all steps since the last log, so no NaN is ever saved."""
        # Under fp16 the loss scaler expects overflowing gradients, and skips those steps.
        names = ("loss", "eval_loss") if self.args.fp16 else ("loss", "eval_loss", "grad_norm")
        may_save = self.control.should_save or self.control.should_training_stop or self.control.should_evaluate
        if not all(math.isfinite(logs.get(name, 0.0)) for name in names) or (
            may_save and not self._has_finite_scores()
        ):
            raise DivergenceError(f"the loss turned NaN by step {self.state.global_step}")
        super().log(logs, start_time)

    def _has_finite_scores(self) -> bool:
        """A step's loss comes from the weights before its update, so it does not validate those to be saved."""
        [scores] = score_batches(self.model, self.sampler.questions[:1], self.args.dtype)
        return bool(scores.isfinite().all())

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Accuracy and loss on the dev questions. Each is scored by exactly one process."""
        shard = sorted(self.dev[self.args.process_index :: self.args.world_size], key=get_length)
        budget = min(hardware.get_inference_token_budget(self.args.device), 4 * self.token_budget)
        batches = list(map(Batch.concatenate, split_micro_batches(shard, budget))) if shard else []
        sums = torch.zeros(3, dtype=torch.float64)
        for batch, scores in zip(batches, score_batches(self.model, batches, self.args.dtype), strict=True):
            losses = compute_choice_losses(scores, batch.labels)
            sums += torch.stack([torch.ones_like(losses), scores.argmax(1) == batch.labels, losses]).sum(1)
        count, correct, total_loss = self.accelerator.reduce(sums.to(self.args.device), "sum").tolist()
        metrics = {"eval_accuracy": 100 * correct / count, "eval_loss": total_loss / count, "eval_count": int(count)}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def floating_point_ops(self, inputs: dict[str, Any]) -> int:
        return 0
