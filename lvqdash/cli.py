"""The `lvqdash` command."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

from tqdm import tqdm

from lvqdash import settings
from lvqdash.export.formats import FORMATS, as_json
from lvqdash.jobs.executors import Workers
from lvqdash.jobs.runner import Runner
from lvqdash.kernels import announce_compiling
from lvqdash.scenario.files import is_link, load, read_file
from lvqdash.scenario.text import LARGEST_FILE
from lvqdash.schema.errors import ScenarioError
from lvqdash.schema.values import whole_number
from lvqdash.tasks.run import own_table
from lvqdash.tasks.sweep import compute
from lvqdash.threads import use_one_thread
from lvqdash.version import __version__


class _Refusal(Exception):
    """A fault that the user can put right. It is printed as one line, without a traceback."""


def _whole(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            return whole_number(text, low, high)
        except ScenarioError as error:
            raise argparse.ArgumentTypeError(error.problem) from None

    return read


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lvqdash", description="The statistical physics of prototype learning.")
    parser.add_argument("--version", action="version", version=f"lvqdash {__version__}")
    commands = parser.add_subparsers(required=True)
    serve = commands.add_parser("serve", help="run the dashboard (the default)")
    serve.add_argument("--host", default="127.0.0.1", help="0.0.0.0 admits other machines (default: %(default)s)")
    serve.add_argument("--port", type=_whole(*settings.PORTS), help="default: LVQDASH_PORT, PORT or 8050")
    processes = "processes (default: LVQDASH_WORKERS, or one a core and at most 4)"
    serve.add_argument("--workers", type=_whole(*settings.WORKERS), help=processes)
    serve.set_defaults(command=_serve)
    run = commands.add_parser("run", help="compute a scenario")
    run.add_argument("file", metavar="FILE", help="a scenario or an export, - for standard input, or a share link")
    run.add_argument("-o", "--output", type=Path, metavar="OUT", help=".json, .csv or .html (default: print JSON)")
    table = "your own CSV, TSV or xlsx file, with or without labels, for the tasks data and ranking"
    run.add_argument("--data", metavar="TABLE", help=table)
    workers = run.add_mutually_exclusive_group()
    workers.add_argument("--jobs", type=_whole(1, 256), default=1, help="processes for a sweep or a simulation")
    workers.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://host:8786, to do them")
    run.set_defaults(command=_run)
    export = commands.add_parser("export", help="save a page or a lesson as one HTML file that needs no server")
    source = "a share link in quotes, or the file of a lesson, a preset or a scenario"
    export.add_argument("file", metavar="LINK_OR_LESSON_FILE", help=source)
    export.add_argument("-o", "--output", type=Path, metavar="OUT.html", required=True)
    sliders = "the one or two that are to work (default: eta or alphas, and in a lesson each step's own)"
    export.add_argument("--sliders", metavar="KEY[,KEY]", default="", help=sliders)
    export.set_defaults(command=_export)
    return parser


def _serve(arguments: argparse.Namespace) -> None:
    # Dash takes a second to import, and `run` has no use for it.
    from lvqdash.web.app import create_app
    from lvqdash.web.server.serve import serve

    port, workers = arguments.port or settings.port(), arguments.workers or settings.workers()
    try:
        serve(lambda: create_app(wait_for_kernels=False).server, arguments.host, port, workers)
    except OSError as error:
        where = f"{arguments.host}:{port}"
        raise _Refusal(f"cannot listen on {where}: {error.strerror}. Choose another --port or --host.") from None


@contextlib.contextmanager
def _writing(place: object) -> Iterator[None]:
    """Turn a failure to write to this place into a refusal that names it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _Refusal(f"cannot write {str(place)[:200]}: {error.strerror}") from None


def _check_output(output: Path, source: str, endings: Collection[str]) -> None:
    """Refuse an output that cannot be written or would overwrite the `source`, before any work is spent on it."""
    if output.suffix.lower() not in endings:
        raise _Refusal(f"the name of the output must end in {', '.join(endings)}, unlike {output}")
    with _writing(output):
        if not output.parent.is_dir():
            raise _Refusal(f"cannot write {output}: there is no folder {output.parent}")
        # Opening a file to append changes nothing in it.
        is_new = not os.path.lexists(output)
        if is_new or not output.is_fifo():
            output.open("ab").close()
        if is_new:
            output.unlink()
    if not is_link(source) and os.path.realpath(output) == os.path.realpath(source):
        raise _Refusal(f"the output would overwrite the scenario {source}; choose another name")


def _on_dask(address: str, stack: contextlib.ExitStack) -> Executor:
    """Return an executor on the Dask scheduler at this address. The `stack` closes the connection."""
    try:
        from distributed import Client
    except ImportError:
        raise _Refusal('--scheduler needs Dask: in the checkout, run pip install ".[dask]"') from None
    try:
        client = stack.enter_context(Client(address, timeout=10))
    except (OSError, ValueError) as error:
        raise _Refusal(f"cannot reach a Dask scheduler at {address}: {error}") from None
    if not client.nthreads():
        print("lvqdash: the scheduler has no workers yet; waiting for one.", file=sys.stderr, flush=True)
    return client.get_executor(pure=False)


def _begin_worker() -> None:
    """Prepare a process of the pool, so that it uses one thread and Ctrl-C ends it without a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    use_one_thread()


def _executor(arguments: argparse.Namespace, stack: contextlib.ExitStack) -> Executor | None:
    """Return the executor that the arguments ask for, or None to work in this process. The `stack` shuts it down."""
    if arguments.scheduler:
        return _on_dask(arguments.scheduler, stack)
    if arguments.jobs == 1:
        return None
    pool = ProcessPoolExecutor(arguments.jobs, initializer=_begin_worker)
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


def _progress_bar() -> tqdm:
    """Return a bar for the share of the work that is done. It shows only on a terminal, and only if the work lasts."""
    return tqdm(total=1, disable=None, delay=0.5, leave=False, bar_format="{l_bar}{bar}| {remaining} left")


def _run(arguments: argparse.Namespace) -> None:
    output: Path | None = arguments.output
    if output:
        _check_output(output, arguments.file, FORMATS)
        if arguments.data and os.path.realpath(output) == os.path.realpath(arguments.data):
            raise _Refusal(f"the output would overwrite the table {arguments.data}; choose another name")
    saved = read_file(sys.stdin.buffer.read(LARGEST_FILE + 1)) if arguments.file == "-" else load(arguments.file)
    table = own_table(saved.scenario, arguments.data)
    with _progress_bar() as bar, contextlib.ExitStack() as stack:
        workers = Workers(_executor(arguments, stack), lambda share: bar.update(share - bar.n))
        result = compute(saved.scenario, Runner(workers, table))
    for words in filter(None, [*result.notes, result.message]):
        print(f"lvqdash: {words}", file=sys.stderr)
    with _writing(output or "the output"):
        if output:
            output.write_bytes(FORMATS[output.suffix.lower()](result, saved, table).encode())
        else:
            print(as_json(result), flush=True)


def _export(arguments: argparse.Namespace) -> None:
    from lvqdash.web.command import parts_of_file

    _check_output(arguments.output, arguments.file, (".html", ".htm"))
    texts = []
    with _progress_bar() as bar:
        for text, share in parts_of_file(arguments.file, arguments.sliders.replace(",", " ").split()):
            texts.append(text)
            bar.update(share - bar.n)
    with _writing(arguments.output):
        arguments.output.write_bytes("".join(texts).encode())


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, or with the process's own. Without a subcommand it serves the dashboard.

    Return the exit status, which is 0 on success, 2 for a refusal and 130 after Ctrl-C.
    """
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("--") and words[0] not in ("--help", "--version")):
        words.insert(0, "serve")
    try:
        arguments = _parser().parse_args(words)
        announce_compiling()
        use_one_thread()
        arguments.command(arguments)
    except (ScenarioError, settings.SettingError, _Refusal) as error:
        print(f"lvqdash: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # As in `lvqdash run … | head`. Python flushes once more on leaving, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
