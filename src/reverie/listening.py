"""The socket that a server listens on."""

import socket

from reverie.errors import InputError


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """Also gives its URL. Port 0 takes any that is free."""
    is_v6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Port {port} of {host} cannot be used ({error.strerror}): choose another."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply would wait 40 ms
    return listener, f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}"
