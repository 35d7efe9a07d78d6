"""The one gradient trainer, for the convolutional, recurrent and multilayer nets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal, cast

lazy import torch
lazy from torch import Tensor
lazy from torch.optim.adam import adam

UpdateRule = Literal["gd", "momentum", "adam", "rprop", "lbfgs"]


@dataclass(frozen=True)
class GradientSettings:
    """An update rule and its settings. With no `batch`, each step sees every row."""

    rule: UpdateRule
    learning_rate: float
    momentum: float = 0.9
    batch: int | None = None
    gradient_clip: float | None = None


class _FunctionalAdam:
    """The steps of `torch.optim.Adam`, whose class imports torch's compiler: 160 MB a worker."""

    def __init__(self, parameters: Sequence[Tensor], settings: GradientSettings) -> None:
        self.parameters, self.momentum = list(parameters), settings.momentum
        self.param_groups = [{"lr": settings.learning_rate}]
        self.moments = [[torch.zeros_like(tensor) for tensor in parameters] for _ in range(2)]
        self.step_counts = [tensor.new_zeros(()) for tensor in parameters]

    def step(self, closure: Callable[[], float]) -> float:
        loss = closure()
        gradients = [cast(Tensor, tensor.grad) for tensor in self.parameters]
        with torch.no_grad():
            adam(
                self.parameters, gradients, self.moments[0], self.moments[1], [], self.step_counts,
                fused=True, lr=self.param_groups[0]["lr"], beta1=self.momentum, beta2=0.999,
                eps=1e-8, weight_decay=0, amsgrad=False, maximize=False,
            )  # fmt: skip
        return loss


class GradientTrainer:
    """`loss` takes row positions. The caller decides when to lower the rate and when to stop."""

    def __init__(
        self,
        parameters: Sequence[Tensor],
        loss: Callable[[Tensor], Tensor],
        row_count: int,
        settings: GradientSettings,
    ) -> None:
        self.parameters, self.loss, self.row_count, self.settings = (
            parameters,
            loss,
            row_count,
            settings,
        )
        rate = settings.learning_rate
        rules: dict[UpdateRule, Callable[[], torch.optim.Optimizer | _FunctionalAdam]] = {
            "gd": lambda: torch.optim.SGD(parameters, rate),
            "momentum": lambda: torch.optim.SGD(parameters, rate, settings.momentum),
            "adam": lambda: _FunctionalAdam(parameters, settings),
            "rprop": lambda: torch.optim.Rprop(parameters, rate),
            "lbfgs": lambda: torch.optim.LBFGS(
                parameters, max_iter=1, max_eval=20, history_size=20, line_search_fn="strong_wolfe"
            ),
        }
        self.optimizer = rules[settings.rule]()

    def run_epochs(self, count: int) -> Iterator[float]:
        """Trains, and yields each epoch's mean loss."""
        size = self.settings.batch or self.row_count
        for _ in range(count):
            order = (
                torch.randperm(self.row_count)
                if size < self.row_count
                else torch.arange(self.row_count)
            )
            batches = order.to(self.parameters[0].device).tensor_split(ceil(self.row_count / size))
            yield sum(map(self._run_step, batches)) / len(batches)

    def scale_learning_rate(self, factor: float) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] *= factor

    def _run_step(self, batch: Tensor) -> float:
        def evaluate_loss() -> float:
            for tensor in self.parameters:
                tensor.grad = None
            loss = self.loss(batch)
            loss.backward()
            if self.settings.gradient_clip:
                torch.nn.utils.clip_grad_norm_(
                    self.parameters, self.settings.gradient_clip, foreach=True
                )
            return loss.item()

        return self.optimizer.step(evaluate_loss)
