"""`meson install` gives a plugin that needs nothing from the checkout."""

import re

import launch
import pytest


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """How to run programs with the installed files alone, as doc/install.md tells a user with a prefix."""
    launch.need_program("meson")
    if not (launch.BUILD / "build.ninja").exists():
        pytest.skip("there is no build folder")
    root = tmp_path_factory.mktemp("installed")
    result = launch.execute(["meson", "install", "-C", launch.BUILD, "--no-rebuild", "--destdir", root])
    assert result.returncode == 0, result.stdout
    (plugin,) = root.rglob("gstreamer-1.0/libgstgeodesic.so")
    env = {"GST_PLUGIN_PATH": plugin.parent, "GST_REGISTRY": root / "registry.bin"}
    return {"env": env, "cwd": root}


def picture(*properties, **how):
    stages = launch.element("geodesiccamsrc", num_buffers=1), ["geodesictrace", *properties]
    return launch.output_of(*stages, "video/x-raw,format=RGBA,width=64,height=36", **how)


def test_installed_plugin_renders_the_same_stars(installed):
    details = launch.execute(["gst-inspect-1.0", "geodesic"], **installed).stdout
    plugin = re.search(r"Filename +(.*)", details)[1]
    assert plugin.startswith(str(installed["cwd"]))
    assert str(launch.BUILD) not in launch.execute(["readelf", "-d", plugin]).stdout
    assert picture(**installed) == picture()


def test_installed_presets_give_different_looks(installed):
    assert len({picture(f"@preset={name}", **installed) for name in ("physical", "cinematic", "teaching")}) == 3


def test_camera_header_is_installed_and_stands_alone(installed):
    (header,) = installed["cwd"].rglob("geodesic-camera.h")
    result = launch.execute(
        ["cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-include", header, "-xc", "-"], input=""
    )
    assert result.returncode == 0, result.stdout
