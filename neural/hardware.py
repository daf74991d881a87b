"""Selects the device and the compute type, and estimates how many tokens fit in memory."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import torch
from torch import nn
from transformers import PreTrainedConfig

from logicqa.neural.config import Precision

GIGABYTE = 10**9
CPU_MEMORY = 10 * GIGABYTE
RUNTIME_BYTES = 2 * GIGABYTE  # libraries, the data set, and the allocator's free blocks
GPU_INFERENCE_TOKENS = 8192, 32768  # the bounds for a batch, which takes a token for each 2 MB of GPU memory


def get_default_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def select_dtype(device: torch.device, precision: Precision) -> torch.dtype:
    """bf16 where the hardware has it, fp16 on older GPUs, fp32 on other CPUs."""
    if precision == "fp32":
        return torch.float32
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def autocast(device: torch.device, dtype: torch.dtype) -> torch.autocast:
    is_mixed = dtype != torch.float32
    return torch.autocast(device.type, dtype if is_mixed else None, enabled=is_mixed)


def get_autocast_dtype(device: torch.device) -> torch.dtype:
    return torch.get_autocast_dtype(device.type) if torch.is_autocast_enabled(device.type) else torch.float32


@contextmanager
def use_deterministic_kernels() -> Iterator[None]:
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    enabled, warn_only = (
        torch.are_deterministic_algorithms_enabled(),
        torch.is_deterministic_algorithms_warn_only_enabled(),
    )
    torch.use_deterministic_algorithms(True)  # under `warn_only`, fused attention keeps its nondeterministic kernel
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(enabled, warn_only=warn_only)


def get_usable_memory(device: torch.device) -> int:
    return torch.cuda.get_device_properties(device).total_memory if device.type == "cuda" else CPU_MEMORY


def get_inference_token_budget(device: torch.device) -> int:
    """0 on a CPU, which gains little from batches: each question runs alone, so not even rounding depends on others."""
    if device.type != "cuda":
        return 0
    minimum, maximum = GPU_INFERENCE_TOKENS
    return max(minimum, min(maximum, get_usable_memory(device) // 2_000_000))


def limit_kernel_caches() -> None:
    """oneDNN caches a kernel for each of the last 1,024 shapes. Ours seldom recur, and the kernels hold gigabytes."""
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "64")


def trim_heap(memory_limit: float) -> None:
    """Returns glibc's fragmented free blocks to the system, which costs time, if the process is near `memory_limit`."""
    if platform.libc_ver()[0] == "glibc" and psutil.Process().memory_info().rss > 0.75 * memory_limit:
        ctypes.CDLL(None).malloc_trim(0)


def estimate_token_budget(
    model: nn.Module, config: PreTrainedConfig, row_length: int, dtype: torch.dtype, memory: float
) -> int:
    """How many tokens, in rows of `row_length`, can keep their activations beside the weights in `memory` bytes."""
    # A trained weight has a gradient, two moments and a copy in the compute type.
    weights = sum(weight.numel() * (18 if weight.requires_grad else 4) for weight in model.parameters())
    activations = (40 + 16 * dtype.itemsize) * config.hidden_size
    attention = 16 * config.num_attention_heads * row_length  # saved only by some kernels, but always counted
    per_token = (config.num_hidden_layers + 2) * (activations + attention)  # the graph network counts as two layers
    return max(0, int((memory - RUNTIME_BYTES - weights) / per_token))
