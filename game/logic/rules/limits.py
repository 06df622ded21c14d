"""The most that rules may hold, so that they load quickly and fit in a replay."""

MAX_FILE_BYTES = 128 << 10  # over ten times the largest shipped file
MAX_LINE_CHARACTERS = 3000  # so no number, even in hexadecimal, has more digits than Python takes
MAX_PACKED_BYTES = 4 << 20  # all files together, as a replay stores them
MAX_HEROES = 100
MAX_ITEMS = 200
MAX_BUILD_TREE = 40  # the shop walks an item's tree for every price
MAX_CAMPS = 100
MAX_MAP_POINTS = 2000  # of all walls, bushes, lanes and the river
