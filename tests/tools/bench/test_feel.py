import json
import subprocess
import sys


def bench(arguments):
    command = [sys.executable, "-m", "tools", "bench", *arguments.split(), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_the_feel_benchmark_measures_the_modes_that_it_is_given():
    result = bench("feel --seconds 10 --place fountain --predict warp --predict Rollback")
    assert [name for name in result if "lan" in name] == ["lan warp", "lan rollback"]
