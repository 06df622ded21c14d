"""The most that rules may hold, so that they load quickly and fit in a replay."""

MAX_FILE_BYTES = 128 << 10  # over ten times the largest shipped file
MAX_LINE_CHARACTERS = 3000  # so no number, even in hexadecimal, has more digits than Python takes
MAX_HEROES = 100
MAX_ITEMS = 200
MAX_SPELLS = 8  # to choose from; the lobby shows them in one row
MAX_BUILD_TREE = 40  # the shop walks an item's tree for every price
MAX_MAPS = 6  # beside Classic's
MAX_MODES = 12
MAX_CAMPS = 100
MAX_MAP_POINTS = 2000  # of all walls, bushes, lanes and the river
MAX_MAP_OUTLINE_M = 20_000  # of its walls and bushes; Classic's map has 1,600
MAX_KINDS = 100  # of monsters, of blessings, and of placed units
MAX_LIST = 100  # entries in any other list, such as an ability's steps
MAX_CHARGES = 5  # of one ability
MAX_RECASTS = 3  # that follow one first cast
MAX_MARKS = 6  # of one hero on one unit; they are drawn in a row over its health bar
MAX_TEXT = 3000  # characters in a name or a tooltip

# A mod's folder and art. `game.svg_subset` has the limits on one image.
MAX_FOLDER_ENTRIES = 2000
MAX_MOD_NAME = 20
MAX_FIGURES = 50
MAX_ICONS = 300
MAX_ART_BYTES = 512 << 10  # about twice all the shipped figures and icons
MAX_FIGURE_M2 = 50  # of its viewBox, which sets the memory that its frames take

# The cost of a tick: see `game.logic.rules.cost`.
MAX_HERO_OPERATIONS = 6000
MAX_CORNER_PAIRS = 40_000  # for planning routes; Classic's map has 9,220
MAX_SHOTS_IN_FLIGHT = 30  # of one weapon
MAX_SUMMON_SHOTS_IN_FLIGHT = 5  # lower, since a hero can have many summons
MAX_PLACED_PER_HERO = 24  # summons, traps and wards together; one more ends the oldest
MAX_WALLS = 8  # at once; one more ends the oldest
MAX_WALL_POINTS = 6
MAX_MINIONS = 600  # alive at once; no wave sets out beyond that
