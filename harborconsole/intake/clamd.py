"""ClamAV's INSTREAM command."""

import socket
import struct

_CHUNK = 64 * 1024


class ScannerDownError(Exception):
    """Nothing is known of the file."""


def scan(content: bytes, *, address: str, timeout: float) -> str | None:
    """The name of what was found. Only the exact answer "stream: OK" gives None.

    `address` is a socket's path, or host:port.
    """
    try:
        with _connect(address, timeout) as daemon, daemon.makefile("rb") as answers:
            daemon.sendall(b"zINSTREAM\0")
            for start in range(0, len(content), _CHUNK):
                chunk = content[start : start + _CHUNK]
                daemon.sendall(struct.pack("!I", len(chunk)) + chunk)
            daemon.sendall(struct.pack("!I", 0))
            answer = answers.read(1024)
    except OSError as error:
        raise ScannerDownError(f"ClamAV did not answer ({type(error).__name__})") from error
    if answer == b"stream: OK\0":
        return None
    if answer.endswith(b" FOUND\0"):
        return answer.removeprefix(b"stream: ").removesuffix(b" FOUND\0").decode(errors="replace")
    raise ScannerDownError(f"ClamAV answered {answer.rstrip(bytes(1))[:100]!r}")


def _connect(address: str, timeout: float) -> socket.socket:
    if not address.startswith("/"):
        host, _, port = address.rpartition(":")
        return socket.create_connection((host, int(port)), timeout)
    daemon = socket.socket(socket.AF_UNIX)
    daemon.settimeout(timeout)
    try:
        daemon.connect(address)
    except OSError:
        daemon.close()
        raise
    return daemon
