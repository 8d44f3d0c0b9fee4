"""A Jupyter server that has its login and its XSRF check, our pages, and nothing else."""

import secrets
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from tornado.ioloop import PeriodicCallback
from tornado.web import StaticFileHandler
from traitlets.config import Config

from lessons_lib.classroom.page import handlers
from lessons_lib.classroom.page.desk import Desk
from lessons_lib.classroom.store import Store

_STATIC = Path(__file__).parent / "static"
_RETRY_EVERY = 2000  # milliseconds


class _Server(ServerApp):
    default_services: Any = ("auth", "security")  # no kernels, terminals or files

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """Settings meant for someone's JupyterLab could open the marks to the network."""


def serve(store: Store, port: int, open_browser: bool) -> None:
    """Serve the page on this machine alone, until the instructor stops it with Ctrl-C."""
    desk = Desk(store)
    server = _Server.instance(
        ip="127.0.0.1",
        port=port,
        open_browser=open_browser,
        default_url="/marking",
        allow_root=True,
        answer_yes=True,
        root_dir=str(_STATIC),  # Jupyter serves the files under its root
        log_level="WARN",
        tornado_settings={"desk": desk},
        # If Jupyter draws the token, it prints the address too, and before the port is open.
        config=Config(IdentityProvider={"token": secrets.token_hex(24)}),
    )
    server.initialize([], find_extensions=False)
    static = ("/marking/static/(.*)", StaticFileHandler, {"path": _STATIC})
    server.web_app.add_handlers(".*", [*handlers.ROUTES, static])
    PeriodicCallback(desk.retry, _RETRY_EVERY).start()
    address = f"http://127.0.0.1:{server.port}/marking?token={server.identity_provider.token}"
    welcome = f"Mark at {address}\nPress Ctrl-C when you have finished."
    server.io_loop.add_callback(print, welcome, flush=True)  # after Jupyter has opened the port
    server.start()
