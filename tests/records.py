"""Reads a whole file of records at once."""

from typing import NamedTuple

from game.protocol.records import iter_records, read_version


class Contents(NamedTuple):
    version: int
    records: list
    whole_size: int


def read_records(data, expected):
    version, first = read_version(data, expected), len(expected.file_header())
    records = list(iter_records(data, first))
    return Contents(version, [it[:2] for it in records], records[-1][2] if records else first)
