"""The processes that train one agent together under torchrun. Alone, each call changes nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch
from torch import Tensor, distributed

from gridarena._base.errors import Error, InputError

Value = TypeVar("Value")

_SET_BY_TORCHRUN = ("RANK", "MASTER_ADDR", "MASTER_PORT")


def count() -> int:
    return distributed.get_world_size() if _joined() else 1


def index() -> int:
    return distributed.get_rank() if _joined() else 0


@contextmanager
def joined(device: str) -> Iterator[None]:
    """With the other ranks, if torchrun has started this process. Each GPU rank takes its own."""
    if int(os.environ.get("WORLD_SIZE", 1)) <= 1 or _joined():
        yield
        return
    if missing := [name for name in _SET_BY_TORCHRUN if name not in os.environ]:
        raise InputError(
            f"WORLD_SIZE is set, but {missing[0]} is not. Start with torchrun, or unset WORLD_SIZE."
        )
    if str(device).startswith("cuda:") and int(os.environ.get("LOCAL_WORLD_SIZE", 1)) > 1:
        raise InputError(
            f"device is {device}, so all ranks on this machine would share one GPU. Give cuda, and "
            "each takes its own; CUDA_VISIBLE_DEVICES chooses which are used."
        )
    if device == "cuda" and torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
    # Decisions travel as CPU tensors, which only gloo carries.
    on_gpu = str(device).startswith("cuda") and torch.cuda.is_available()
    distributed.init_process_group("cpu:gloo,cuda:nccl" if on_gpu else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def mean(tensor: Tensor) -> Tensor:
    """Over the ranks."""
    return _reduced(tensor, distributed.ReduceOp.SUM) / count() if _joined() else tensor


def total(number: float) -> float:
    return _number(number, distributed.ReduceOp.SUM)


def largest(number: float) -> float:
    return _number(number, distributed.ReduceOp.MAX)


def of_first_rank(value: Value) -> Value:
    values = [value]
    if _joined():
        distributed.broadcast_object_list(values, device=torch.device("cpu"))
    return values[0]


def share(size: int) -> float:
    """What turns a mean over this rank's `size` items into its part of the mean over all ranks'."""
    return size * count() / total(size)


def average_gradients(parameters: Sequence[Tensor]) -> None:
    if _joined():
        gradients = [one.grad for one in parameters if one.grad is not None]
        averaged = mean(torch.cat([one.flatten() for one in gradients]))
        for gradient, part in zip(
            gradients, averaged.split([one.numel() for one in gradients]), strict=True
        ):
            gradient.copy_(part.view(gradient.shape))


def _number(number: float, operation: distributed.ReduceOp.RedOpType) -> float:
    if not _joined():
        return number
    return _reduced(torch.tensor(number, dtype=torch.float64), operation).item()


def _reduced(tensor: Tensor, operation: distributed.ReduceOp.RedOpType) -> Tensor:
    tensor = tensor.detach().clone()
    try:
        distributed.all_reduce(tensor, operation)
    except RuntimeError as error:
        raise Error(
            f"Rank {index()} has lost the others ({str(error)[-200:]}). The last checkpoint is "
            "untouched: start all ranks again with --resume."
        ) from None
    return tensor


def _joined() -> bool:
    return distributed.is_available() and distributed.is_initialized()
