from game.command_line import run_alone
from tools.bundle.build import build

if __name__ == "__main__":
    run_alone(build, "python run.py build")
