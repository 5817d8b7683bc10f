"""A progress bar for a file whose number of rows is not known beforehand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(shown: bool) -> Iterator[Callable[[float | None, int], None]]:
    """Yield a function that takes the share of the input read, if known, and the mentions done."""
    if not shown:
        yield lambda share, count: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Linking", total=None)

        def show(share: float | None, count: int) -> None:
            # A bar stops its clock at 100%, and reading ends before linking does.
            total, done = (None, 0.0) if share is None else (1, min(share, 0.99))
            bar.update(task, total=total, completed=done, description=f"{count:,} mentions")

        yield show
