"""A throw-away Redis, as Celery's broker."""

import secrets
import signal

from redis import ConnectionError as RedisConnectionError
from redis import Redis

from tests.services.programs import require
from tests.services.server import LOOPBACK, Server, free_port, launch, new_folder

CONFIG = """\
bind {host}
port {port}
requirepass {password}
save ""
"""


def start() -> Server:
    program = require("redis-server")
    port, password = free_port(), secrets.token_hex(16)
    url = f"redis://:{password}@{LOOPBACK}:{port}/0"

    with new_folder("redis") as folder:
        (folder / "redis.conf").write_text(CONFIG.format(host=LOOPBACK, port=port, password=password))
        return launch(
            ["redis-server", "redis.conf"],
            executable=program,  # Debian's is a link to a program that goes by the name it is called by.
            url=url,
            folder=folder,
            answers=lambda: _answers(url),
            stop_signal=signal.SIGTERM,
            detached=False,
        )


def _answers(url: str) -> bool:
    try:
        with Redis.from_url(url) as client:
            return bool(client.ping())
    except RedisConnectionError:
        return False
