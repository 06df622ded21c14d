import pytest

from tools.simnet.network import VirtualNetwork


@pytest.fixture
def network(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    yield network
    network.kill_relay()
