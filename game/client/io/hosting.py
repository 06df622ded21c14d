"""Starts a relay as a process of its own, so that its matches outlive this window."""

import contextlib
import threading
from subprocess import PIPE, STDOUT

import msgspec

from game.client.io.discovery import HOST_PORTS
from game.errors import LanestepError
from game.io.child_process import last_error_line, launch
from game.io.udp import listen
from game.protocol.wire import DEFAULT_PORT

START_S = 30.0  # generous: a virus scanner may read every file on a first start
_HOSTED = "--workers", "1", "--exit-when-empty", "--json"  # one worker runs dozens of rooms


class StartedRelay(msgspec.Struct, frozen=True):
    """The addresses that a relay printed when it started."""

    port: int
    addresses: tuple[str, ...]

    @property
    def invitations(self) -> tuple[str, ...]:
        """What friends can type. The loopback is of use only on a machine with no network."""
        outside = [it for it in self.addresses if not it.startswith("127.")] or self.addresses
        return tuple(address.removesuffix(f":{DEFAULT_PORT}") for address in outside)

    @property
    def own_address(self) -> str:
        return f"127.0.0.1:{self.port}"


def start_private_relay(fork: bytes = b"") -> StartedRelay:
    """For a match against bots: no other machine can reach it, and no firewall asks about it.

    `fork` is an encoded `ReplayFork` for it to carry on from.
    """
    options = ["--fork"] if fork else []
    return _start("--bind", "127.0.0.1", "--port", "0", *options, given=fork)


def start_lan_relay() -> StartedRelay:
    return _start("--port", str(_free_port()))


def _free_port() -> int:
    """One that discovery asks at, or failing that 0, for any: friends can still type it."""
    for port in HOST_PORTS:
        with contextlib.suppress(LanestepError):
            listen(("0.0.0.0", port)).close()
            return port
    return 0


def _start(*options: str, given: bytes = b"") -> StartedRelay:
    """Returns once the relay listens. It exits by itself when its last room is empty.

    It needs no disk: all goes through pipes, and the relay drops its log once they are closed.
    """
    relay = launch("server", *options, *_HOSTED, stdin=PIPE, stderr=STDOUT)
    assert relay.stdin and relay.stdout
    give_up = threading.Timer(START_S, relay.kill)
    give_up.daemon = True
    give_up.start()
    with contextlib.suppress(OSError), relay.stdin:  # it has failed, and its output says why
        relay.stdin.write(given)
    errors = b""
    try:
        with relay.stdout:
            for line in relay.stdout:
                with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
                    return msgspec.json.decode(line, type=StartedRelay)
                errors += line
    finally:
        give_up.cancel()
    raise LanestepError(
        f"the relay did not start: {last_error_line(errors) or 'it gave no reason'}"
    )
