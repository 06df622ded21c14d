"""The looks that a map can choose from: the ground's colours, and the props that stand on it."""

from typing import NamedTuple

from game.logic.map.terrain import Terrain
from game.render import palette
from game.render.palette import Colour


class MinimapColours(NamedTuple):
    open: Colour
    wall: Colour
    bush: Colour
    river: Colour
    lane: Colour


class Look(NamedTuple):
    ground: Colour
    ground_light: Colour
    ground_dark: Colour
    lane: Colour
    lane_dark: Colour
    water: Colour
    water_deep: Colour
    foam: Colour
    stone: Colour  # of the ford, and mixed into the bases' paving
    forest: Colour  # the floor of what cannot be walked on
    forest_dark: Colour
    minimap: MinimapColours
    frozen: bool  # the river has no ripples
    props: dict[str, str]  # what stands in for a woodland prop; "" leaves it out
    recoloured: dict[str, str]  # colours in the props' SVG, and what replaces each


_WOODLAND = Look(
    ground=palette.GRASS,
    ground_light=palette.GRASS_LIGHT,
    ground_dark=palette.GRASS_DARK,
    lane=palette.LANE,
    lane_dark=palette.LANE_DARK,
    water=palette.WATER,
    water_deep=palette.WATER_DEEP,
    foam=palette.FOAM,
    stone=(158, 156, 142),
    forest=palette.CANOPY,
    forest_dark=palette.CANOPY_DARK,
    minimap=MinimapColours(
        (96, 142, 92), (26, 52, 50), (56, 112, 62), (84, 164, 190), (208, 188, 140)
    ),
    frozen=False,
    props={},
    recoloured={},
)

# Snow at dusk, so that the ground still keeps to middle brightness.
_SNOW = Look(
    ground=(164, 172, 198),
    ground_light=(192, 198, 218),
    ground_dark=(126, 136, 172),
    lane=(138, 130, 140),
    lane_dark=(112, 106, 126),
    water=(118, 170, 192),
    water_deep=(72, 122, 164),
    foam=(216, 232, 242),
    stone=(142, 146, 164),
    forest=(104, 116, 156),
    forest_dark=(58, 66, 104),
    minimap=MinimapColours(
        (176, 184, 208), (44, 50, 82), (58, 116, 112), (110, 186, 214), (134, 126, 138)
    ),
    frozen=True,
    props={
        **dict.fromkeys(("oak_a", "pine_a"), "snow_fir_a"),
        **dict.fromkeys(("oak_b", "pine_b", "maple_b"), "snow_fir_b"),
        **dict.fromkeys(("maple_a", "blossom"), "bare_tree"),
        **dict.fromkeys(("fern", "tuft_b", "moss", "flowers_white"), "drift"),
        **dict.fromkeys(("tuft_a", "reeds"), "dry_grass"),
        **dict.fromkeys(("mushrooms", "flowers_violet"), "ice_shards"),
        **dict.fromkeys(("cabbages", "wheat", "pumpkins", "lavender", "leaves"), ""),
        **dict.fromkeys(("hens", "hay"), "snowman"),
        "flowers_gold": "",
        "flagstones": "footprints",
        "lilies": "ice_cracks",
        "crag_d": "ice_spire",
        "cottage": "cabin",
        "windmill": "cabin",
    },
    recoloured={
        **dict.fromkeys(("#568a50", "#4a7a4a"), "#d3d9ea"),  # moss and turf
        **dict.fromkeys(("#3d7349", "#40704a", "#2c5a44"), "#a4acc6"),
        "#1f6b55": "#25585e",  # bushes
        "#2f8f62": "#3f8280",
        "#55b56f": "#9ccbc4",
    },
)

LOOKS = {"woodland": _WOODLAND, "snow": _SNOW}


def look_of(terrain: Terrain) -> Look:
    return LOOKS[terrain.spec.look]
