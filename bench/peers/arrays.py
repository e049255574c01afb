"""Checks and times PyTorch and CuPy for rill-bench, which carries a copy of this file.

Each argument is a request such as sum_400x400x400_0+2 (shape and axes) or topk_32x256_8 (shape and
k). For each peer that takes it, prints the request, the peer and the microseconds of one call.
"""

import importlib
import itertools
import math
import signal
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Call = Callable[[], Any]
PATIENCE_SECONDS = 120  # For an import or a request. The alarm ends the process.
TOLERANCE = 1e-4


@dataclass
class Request:
    work: str
    shape: tuple[int, ...]
    numbers: tuple[int, ...]

    @staticmethod
    def parse(text: str) -> "Request":
        work, shape, numbers = text.split("_")
        return Request(work, tuple(map(int, shape.split("x"))), tuple(map(int, numbers.split("+"))))

    def effort(self) -> tuple[int, int]:
        """Calls in a batch, and batches. Small ones are long, to hide what Python adds to each."""
        return (100, 11) if math.prod(self.shape) <= 1 << 22 else (20, 7)


def median_us(batch: Call, marks: list[Any], elapsed_ms: Callable[[Any, Any], float]) -> float:
    """As in harness/timer.cpp, nothing waits between batches and the first is not timed."""
    for mark in marks:
        batch()
        mark.record()
    marks[-1].synchronize()
    return 1000 * statistics.median(elapsed_ms(a, b) for a, b in itertools.pairwise(marks))


def repeat(call: Call, times: int) -> Any:
    """Keeps only the last result, so that the calls reuse their memory."""
    for _ in range(times - 1):
        call()
    return call()


def require(right: Any) -> None:
    if not bool(right):
        raise ValueError("the answer is wrong")


def check_sum(got: Any, want: Any) -> None:
    require(got.shape == want.shape and (abs(got - want) <= TOLERANCE * want).all())


def time_torch(torch: Any, request: Request) -> float:
    """In a graph."""
    x = torch.rand(request.shape, dtype=torch.float32, device="cuda")

    def call() -> Any:
        if request.work == "sum":
            return (x.sum(request.numbers),)
        return torch.topk(x, request.numbers[0], sorted=True)

    calls, samples = request.effort()
    call()  # Loads the kernels.
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        outputs = repeat(call, calls)

    for output in outputs:
        output.fill_(-1)
    graph.replay()
    if request.work == "sum":
        check_sum(outputs[0], x.sum(request.numbers, dtype=torch.float64))
    else:
        keys, indices = outputs
        require(torch.equal(keys, x.sort(descending=True).values[:, : request.numbers[0]]))
        require(indices.min() >= 0 and torch.equal(keys, x.gather(1, indices)))

    marks = [torch.cuda.Event(enable_timing=True) for _ in range(samples + 1)]
    return median_us(graph.replay, marks, torch.cuda.Event.elapsed_time) / calls


def time_cupy(cupy: Any, request: Request) -> float:
    """On a stream."""
    # Multiples of the golden ratio spread over [0, 1), and need no cuRAND.
    spread = cupy.arange(math.prod(request.shape)) * 0.618033988749895 % 1
    x = spread.astype(cupy.float32).reshape(request.shape)

    def call() -> Any:
        return x.sum(axis=request.numbers)

    def measure(calls: int, samples: int) -> float:
        marks = [cupy.cuda.Event() for _ in range(samples + 1)]
        return median_us(lambda: repeat(call, calls), marks, cupy.cuda.get_elapsed_time) / calls

    check_sum(call(), x.sum(axis=request.numbers, dtype=cupy.float64))
    us = measure(1, 1)
    return us if us > 5000 else measure(*request.effort())


PEERS = (
    ("torch", "PyTorch {}", ("sum", "topk"), time_torch),
    ("cupy", "CuPy {} on a stream", ("sum",), time_cupy),
)


def main() -> int:
    requests = {text: Request.parse(text) for text in sys.argv[1:]}
    status = 0
    for package, title, works, time_us in PEERS:
        taken = {text: request for text, request in requests.items() if request.work in works}
        if not taken:
            continue
        signal.alarm(PATIENCE_SECONDS)
        try:
            module = importlib.import_module(package)
        except ImportError as error:
            print(f"going on without {package}: {error}", file=sys.stderr)
            continue

        name = title.format(module.__version__)
        for text, request in taken.items():
            signal.alarm(PATIENCE_SECONDS)
            try:
                print(f"{text},{name},{time_us(module, request)}", flush=True)
            except (RuntimeError, ValueError) as error:
                print(f"FAILED {text}, {name}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
