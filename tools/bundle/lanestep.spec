# PyInstaller's recipe. `build.py` runs it from an installed Lanestep, not from the checkout.

import sys
from pathlib import Path

import pygame

from game.render.icons import APP_ICON, icon_files
from game.version import VERSION
from tools.bundle import contents
from tools.bundle.licences import licences_text

Path(workpath, "LICENCES.txt").write_text(licences_text(), "utf-8")
icon = str(Path(workpath, "icon.png"))  # PyInstaller converts it to .ico or .icns, with Pillow
pygame.image.save(pygame.image.load_sized_svg(icon_files()[APP_ICON], (1024, 1024)), icon)

analysis = Analysis(
    ["entry.py"],
    hiddenimports=contents.own_modules(),
    datas=contents.own_data(),
    excludes=contents.excluded_modules(),
)
modules = PYZ(analysis.pure)


def executable(name, console):
    return EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],  # it ignores the PYTHONUTF8 that child processes are given
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        exclude_binaries=True,
        append_pkg=sys.platform != "win32",  # there two executables share lanestep.pkg
        upx=False,
    )


files = contents.without_unused(analysis.binaries + analysis.datas)
if sys.platform == "win32":
    # A Windows program either always has a console or never. Explorer starts lanestep.exe, and a
    # shell tries lanestep.com first.
    files.append(("lanestep.com", executable("console", console=True).name, "EXECUTABLE"))
folder = COLLECT(executable("lanestep", console=False), files, name="lanestep")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Lanestep.app",
        icon=icon,
        version=VERSION,
        bundle_identifier="org.lanestep.game",
        info_plist={"NSLocalNetworkUsageDescription": "To find, host and join games. 用于查找、创建和加入游戏。"},
    )
