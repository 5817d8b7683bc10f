"""The one training loop: Adam with a linear decay, a progress bar, and the best epoch kept."""

import logging
from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress

from nosolink.errors import NosolinkError
from nosolink.native import warn_of_clash
from nosolink.scheduling import gpus_are_withheld

warn_of_clash("torch")  # all that trains imports this module

log = logging.getLogger(__name__)


class Task(Protocol):
    """Something to learn. `steps` is the number of losses in an epoch."""

    steps: int

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]: ...


def torch_device(device: str) -> torch.device:
    if device == "cuda" and not torch.cuda.is_available():
        raise NosolinkError("torch sees no GPU; install a CUDA build of torch, or use the CPU")
    wanted = device == "cuda" or (device == "auto" and not gpus_are_withheld())
    return torch.device("cuda" if wanted and torch.cuda.is_available() else "cpu")


def fit(
    model: torch.nn.Module,
    task: Task,
    *,
    epochs: int,
    rate: float,
    seed: int = 0,
    score: Callable[[], float] | None = None,
    patience: int | None = None,
) -> None:
    """Train `model` in place. With `score`, it ends with the weights of its best epoch.

    With `patience` too, it stops after that many epochs without a gain.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    total = max(1, epochs * task.steps)
    optimizer = torch.optim.Adam(model.parameters(), lr=rate, fused=True)
    decay = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: max(0, 1 - step / total))
    best_score, best_epoch, best_weights = -np.inf, 0, None
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Training", total=total)
        for epoch in range(1, epochs + 1):
            model.train()
            losses = []
            for loss in task.losses(rng):
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                optimizer.step()
                decay.step()
                losses.append(loss.item())
                progress.advance(bar)
            model.eval()
            if score is None:
                log.info("Epoch %d: loss %.3f", epoch, np.mean(losses))
                continue
            with torch.no_grad():
                now = score()
            log.info("Epoch %d: loss %.3f, development %.4f", epoch, np.mean(losses), now)
            if now >= best_score:
                best_score, best_epoch = now, epoch
                best_weights = {name: value.clone() for name, value in model.state_dict().items()}
            elif patience is not None and epoch - best_epoch >= patience:
                break
    model.eval()
    if best_weights is not None:
        log.info("Keeping epoch %d", best_epoch)
        model.load_state_dict(best_weights)
