import random

import pytest

from game.client.link_model import Conditions, SimulatedLink
from game.protocol import wire
from game.protocol.datagram import SEALED_OVERHEAD
from game.protocol.reliable_channel import MAX_MESSAGE, ReliableChannel


@pytest.mark.parametrize("seed", range(10))
def test_messages_arrive_once_and_in_order_over_a_link_that_does_everything_wrong(seed):
    rng = random.Random(seed)
    hostile = Conditions(80, 70, loss_percent=30, duplicate_percent=20, reorder_percent=20)
    ends, pipes = (
        (ReliableChannel(), ReliableChannel()),
        (SimulatedLink(hostile, seed), SimulatedLink(hostile, -seed)),
    )
    sent = [[rng.randbytes(rng.choice([0, 9, 1100, 9000])) for _ in range(12)] for _ in ends]
    received, flying = [[], []], []
    for step in range(4000):
        now = step / 100
        for side, end in enumerate(ends):
            if step % 20 == 0 and step // 20 < 12:
                end.send(sent[side][step // 20])
            for body in end.poll(now, rtt_ms=167):
                assert len(body) + SEALED_OVERHEAD <= wire.MAX_DATAGRAM
                flying += [(at, 1 - side, body) for at in pipes[side].arrivals(len(body), now)]
        for _, side, body in sorted(item for item in flying if item[0] <= now):
            received[side] += ends[side].receive(body)
        flying = [item for item in flying if item[0] > now]
    assert received == sent[::-1]
    assert all(end.idle for end in ends)


def test_a_peer_that_never_reads_breaks_the_channel_instead_of_filling_memory():
    channel = ReliableChannel()
    for _ in range(300):
        channel.send(bytes(1000))
    assert channel.broken


def test_an_oversized_message_breaks_the_channel_at_its_first_segment():
    sender, receiver = ReliableChannel(), ReliableChannel()
    sender.send(bytes(MAX_MESSAGE + 1))
    assert receiver.receive(sender.poll(0, 1)[0]) == []
    assert receiver.broken
