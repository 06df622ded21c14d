from game.command_line import run_alone
from tools.netem.cli import netem

if __name__ == "__main__":
    run_alone(netem)
