import pytest
from typer.testing import CliRunner

from tools.cli import bench


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--sync rollback", "optimistic, strict"), ("--profile lan --profile cable", "lan, wifi")],
)
def test_a_wrong_name_is_refused_before_any_server_starts(words, cause, monkeypatch):
    monkeypatch.setattr("tools.bench.capacity.measure", lambda *_: pytest.fail("it has begun"))
    result = CliRunner().invoke(bench, ["capacity", *words.split()])
    assert result.exit_code == 2 and cause in result.output
