"""`dlx serve`."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8421; 0 for any.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(port: int | None, no_browser: bool) -> None:
    """Draw and solve puzzles in the browser, on this machine only."""
    from puzzles import web

    web.serve(port, open_browser=not no_browser, announce=lambda url: print(url, flush=True))
