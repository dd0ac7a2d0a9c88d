"""`roomsmith serve`"""

import logging
import signal
import sys
from pathlib import Path

import click

from ..core import memory
from ..core.launcher import end_with_parent
from . import options


@click.command()
@click.option("--connection-file", type=options.PATH, help="Where to write the address and the token.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default a free one.")
@click.option("--allow-host", "names", multiple=True, help="A name that callers use for us. Repeatable.")
@click.option(
    "--idle-minutes",
    type=click.FloatRange(min=0),
    default=15,
    show_default=True,
    help="Free the models' memory after this long without a request. 0 is never.",
)
@click.option("--attached", is_flag=True, help="End when standard input closes, or when idle.")
@options.layout_model
@options.weights
@options.libraries
@options.device
def command(
    connection_file: Path | None,
    host: str,
    port: int,
    names: tuple[str, ...],
    idle_minutes: float,
    attached: bool,
    model: str,
    weights: Path | None,
    libraries: tuple[Path, ...],
    device: str,
) -> None:
    """Run the backend, which furnishes rooms and annotates images over HTTP."""
    memory.prepare_backend()
    if attached:
        end_with_parent()

    from platformdirs import user_state_path

    from ..library.catalogue import Catalogue
    from ..server.models import Models
    from ..server.serve import serve

    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    models = Models(device, model, weights, Catalogue.open(libraries))
    # What the user has named is tried now, so that a slip ends the command and not each request.
    if model != "default" or device not in ("auto", "cpu"):
        models.furnisher()
    if weights:
        models.annotator()
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes them on once it has shut down
        signal.signal(number, lambda *_: sys.exit(0))
    file = connection_file or user_state_path("roomsmith") / "connection.json"
    serve(models, file, host=host, port=port, names=names, idle_seconds=60 * idle_minutes, attached=attached)
