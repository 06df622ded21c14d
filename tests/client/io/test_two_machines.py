"""Two games in network namespaces of their own, joined by two cables."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest

from tests.ui.player import ROOT

# With a process namespace too, so that ending the machine ends the relay that it detached.
MACHINE = ["unshare", "--net", "--pid", "--fork", "--kill-child"]
SCRIPT = 'echo up; read cabled; "$0" -m tests.client.io.lan_machine "$1" >&2; echo $?; read off'


def can_make_machines():
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        return False
    probe = [*MACHINE, "ip", "link", "add", "type", "veth"]
    return subprocess.run(probe, capture_output=True).returncode == 0


@contextlib.contextmanager
def machine(role, home):
    settings = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "none", "LANESTEP_HOME": str(home)}
    with subprocess.Popen(
        [*MACHINE, "sh", "-c", SCRIPT, sys.executable, role],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        env=os.environ | settings,
    ) as process:
        try:
            assert process.stdout.readline() == "up\n"
            yield process
        finally:
            process.kill()


def ip(on, *commands):
    enter = ["nsenter", "--target", str(on.pid), "--net"]
    subprocess.run([*enter, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


@pytest.mark.skipif(not can_make_machines(), reason="needs the right to make network namespaces")
def test_two_machines_find_each_other_and_the_match_outlives_the_hosts_window(tmp_path):
    with machine("host", tmp_path / "host") as host, machine("guest", tmp_path / "guest") as guest:
        # The guest's first adapter has an address but is switched off.
        ip(guest, "link add off type veth", "address add 172.16.0.2/24 dev off")
        for cable, network in (("wired", "192.168.7"), ("wireless", "10.7.0")):
            ip(host, f"link add {cable} type veth peer name {cable} netns {guest.pid}")
            for number, end in enumerate((host, guest), 1):
                address = f"address add {network}.{number}/24 dev {cable}"
                ip(end, address, f"link set {cable} up", "link set lo up")
        for end in (host, guest):
            print(file=end.stdin, flush=True)
        assert [end.stdout.readline() for end in (host, guest)] == ["0\n", "0\n"]
