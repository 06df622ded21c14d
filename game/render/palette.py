"""Every colour of the game: a cool, muted woodland under warm, saturated figures.

The ground keeps to middle brightness and low saturation so that units and warnings stand out. The
teams are blue against orange, which stay apart under all three kinds of colour blindness.
"""

Colour = tuple[int, int, int]

INK: Colour = (27, 22, 38)  # all outlines
WHITE: Colour = (255, 252, 242)

# Indexed by team: azure, ember, and the jungle's monsters.
TEAM: tuple[Colour, ...] = ((47, 155, 255), (255, 122, 41), (190, 170, 215))
TEAM_LIGHT: tuple[Colour, ...] = ((159, 220, 255), (255, 200, 130), (232, 222, 245))
TEAM_DARK: tuple[Colour, ...] = ((29, 92, 194), (194, 66, 26), (120, 100, 155))

GRASS: Colour = (86, 134, 78)
GRASS_LIGHT: Colour = (116, 158, 88)
GRASS_DARK: Colour = (56, 104, 70)
LANE: Colour = (176, 154, 112)
LANE_DARK: Colour = (140, 118, 88)
PAVING: Colour = (150, 150, 156)
WATER: Colour = (58, 134, 150)
WATER_DEEP: Colour = (38, 98, 128)
FOAM: Colour = (190, 228, 226)
CANOPY: Colour = (40, 92, 70)
CANOPY_DARK: Colour = (24, 58, 56)
SHADOW: Colour = (16, 24, 40)
FOG: Colour = (14, 18, 38)

BACKDROP: Colour = (13, 17, 29)
PANEL: Colour = (22, 29, 46)
PANEL_LIGHT: Colour = (38, 49, 74)
BORDER: Colour = (74, 88, 120)
TRIM: Colour = (200, 164, 96)  # brass edges and headings
TEXT: Colour = (238, 234, 222)
TEXT_DIM: Colour = (152, 162, 184)
GOOD: Colour = (112, 220, 130)
WARNING: Colour = (255, 196, 70)
DANGER: Colour = (244, 76, 84)

HEALTH: Colour = (104, 214, 96)  # the own hero's bar; the others take their team's colour
MANA: Colour = (96, 128, 255)
SHIELD: Colour = (232, 236, 244)
EXPERIENCE: Colour = (186, 134, 255)
GOLD: Colour = (255, 208, 74)
PHYSICAL: Colour = (255, 232, 205)
MAGIC: Colour = (206, 150, 255)
CRITICAL: Colour = (255, 92, 70)
HEAL: Colour = (130, 244, 150)

# The colour of a hero's magic, shared by its icons, portrait and effects.
SIGNATURES: dict[str, Colour] = {
    "brannoch": (150, 214, 96),
    "morrow": (64, 214, 208),
    "kaida": (255, 84, 104),
    "ursk": (240, 164, 72),
    "vesper": (190, 120, 255),
    "ignis": (255, 128, 48),
    "wren": (140, 232, 150),
    "bolt": (255, 214, 80),
    "lumi": (255, 238, 170),
    "thorn": (96, 200, 110),
    "melis": (255, 204, 48),
    "tansy": (96, 214, 170),
    "quill": (170, 164, 220),
    "nettle": (255, 120, 200),
    "haywick": (196, 232, 84),
    "jory": (232, 222, 226),
    "orla": (120, 232, 208),
    "tambor": (255, 222, 110),
    "zuri": (240, 204, 132),
    "cirrus": (204, 176, 255),
    "cirrus_ram": (204, 176, 255),
}


def signature(key: str) -> Colour:
    """The colour of a hero, given its key or that of one of its abilities."""
    return SIGNATURES.get(key.partition("_")[0], MAGIC)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def to_hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def in_team_colours(markup: str, team: int) -> str:
    """SVG that is painted in team 0's three shades, repainted in a team's."""
    for shades in (TEAM, TEAM_LIGHT, TEAM_DARK):
        markup = markup.replace(to_hex(shades[0]), to_hex(shades[team]))
    return markup
