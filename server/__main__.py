from game.command_line import run_alone
from server.cli import server

if __name__ == "__main__":
    run_alone(server)
