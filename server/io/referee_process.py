"""The referee's process: python -m server.io.referee_process [RULES_FOLDER]"""

from functools import partial

from game.io.home import home_folder
from game.protocol.codec import Decoder
from server.io.child_loop import serve
from server.io.report_store import save_report
from server.referee.messages import ToReferee
from server.referee.worker import Referee

if __name__ == "__main__":
    save = partial(save_report, home_folder() / "desyncs")
    serve(lambda rules: Referee(rules, save), Decoder(ToReferee))
