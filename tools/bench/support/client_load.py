"""Real clients as a load, for the schemes and links that `load_generator` does not imitate.

They run on the simulated network, whose clock follows the real one and whose relay is a socket.
Once live they run no logic, but still cost several times as much as a synthetic player.
"""

from collections.abc import Callable

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.client.link_model import Conditions
from game.logic.model.commands import Command
from game.logic.rules import load_rules
from game.protocol.address import Address
from game.protocol.datagram import kind_and_token
from game.protocol.limits import SyncScheme
from game.version import SEATS
from tools.simnet.network import ClientNode, VirtualNetwork
from tools.simnet.traffic import keep_busy


class ClientLoad(VirtualNetwork):
    def __init__(self, link: Conditions, sync: SyncScheme) -> None:
        super().__init__()
        self.commanding = True
        self._link, self._sync = link, sync
        self._began_at: float | None = None
        self._sends: dict[Address, Callable[[bytes], object]] = {}
        self._addresses: dict[bytes, Address] = {}  # by token

    @property
    def seated(self) -> bool:
        return all(node.client.phase is Phase.LIVE for node in self.nodes.values())

    @property
    def commands_sent(self) -> int:
        streams = (node.client.match.stream for node in self.nodes.values() if node.client.match)
        return self.commands_applied + sum(len(it.commands.in_flight) for it in streams)

    @property
    def commands_applied(self) -> int:
        return sum(len(node.report.latencies_s) for node in self.nodes.values())

    def add_room(self, send: Callable[[bytes], object], now: float) -> None:
        room = f"room {len(self.nodes) // SEATS}"
        for number in range(SEATS):
            request = JoinRequest(f"player {number}", room, players=SEATS, sync=self._sync)
            node = self.join(request, load_rules(), self._link)
            self._sends[node.address] = send
            self._keep_clicking(node)

    def start_relay(self) -> None:
        """It is another process."""

    def to_relay(self, data: bytes, sender: Address) -> None:
        self._addresses[kind_and_token(data)[1]] = sender
        self._sends[sender](data)

    def receive(self, data: bytes, now: float) -> None:
        if address := self._addresses.get(kind_and_token(data)[1]):
            self.to_client(data, address)

    def act(self, now: float) -> None:
        if self._began_at is None:
            self._began_at = now
        self.run(now - self._began_at - self.now)

    def _keep_clicking(self, node: ClientNode) -> None:
        def click(command: Command) -> None:
            node.runs_logic = node.client.phase is not Phase.LIVE
            if self.commanding:
                node.client.issue(command, self.now)
                node.pump()

        keep_busy(self, self.random, click)
