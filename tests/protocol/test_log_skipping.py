import random

from game.protocol.log import CorruptLog, LogReader, pack_frame


def read_to(reader, log, tick):
    entries = 0
    while reader.tick < tick and (frame := reader.read(log, len(log))) is not None:
        entries += len(frame)
    return entries


def outcome(advance, log, tick):
    reader = LogReader()
    try:
        return advance(reader, log, tick), reader.tick, reader.offset
    except CorruptLog as error:
        return str(error)


def test_skipping_ends_where_reading_does_in_whole_cut_and_damaged_logs():
    rng, kinds = random.Random(1), set()
    for _ in range(1000):
        contents = [True, False, rng.randbytes(rng.randint(1, 16))]
        entries = [(rng.randrange(10), rng.choice(contents)) for _ in range(5)]
        log = bytearray().join(pack_frame(entries[: rng.randrange(6)]) for _ in range(8))
        if rng.random() < 0.5:
            log[rng.randrange(len(log))] = rng.randrange(256)
        cut, tick = bytes(log[: rng.randrange(2 * len(log))]), rng.randrange(12)
        read = outcome(read_to, cut, tick)
        assert outcome(LogReader.skip, cut, tick) == read
        kinds.add(type(read))
    assert kinds == {tuple, str}
