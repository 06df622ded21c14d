"""A simulation worker's process: python -m server.io.worker_process [RULES_FOLDER]"""

from game.protocol.codec import Decoder
from server.io.child_loop import serve
from server.simulation.messages import ToWorker
from server.simulation.worker import SimulationWorker

if __name__ == "__main__":
    serve(SimulationWorker, Decoder(ToWorker))
