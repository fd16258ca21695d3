"""The command that serves the web pages and the model."""

from typing import Annotated

import typer

from emrkb import terminal
from emrkb.commands import options


def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name that browsers may use for this machine.")
    ] = None,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Serve pages to see and correct the facts, and POST /extract. EMRKB_TOKEN fixes the token."""
    from emrkb.web.server import Server

    with options.open_workspace(model=model, device=device) as workspace:
        server = Server(workspace, host, port, allow_host or ())
        for caution in server.cautions():
            terminal.warn(caution)
        print(server.link, flush=True)
        terminal.say("Open that link in a browser. Ctrl+C stops the server.")
        server.serve_until_stopped()
