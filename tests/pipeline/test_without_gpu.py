"""Without a working NVIDIA driver the plugin loads, renders on the CPU and says so."""

import re
from pathlib import Path

import launch
import pytest
from launch import traced

SMALL = "video/x-raw,width=16,height=8"
# A driver with every entry point that GStreamer or the plugin could ask for, and no GPU.
FAILING_DRIVER = """
#include <stdio.h>
int cuInit(unsigned flags) { fputs("failing driver started\\n", stderr); return 999; }
int cuGetErrorName(int error, const char **name) { *name = "CUDA_ERROR_UNKNOWN"; return 0; }
int cuGetErrorString(int error, const char **text) { *text = "unknown error"; return 0; }
int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
"""


def plugin_details():
    return launch.execute(["gst-inspect-1.0", "geodesictrace"]).stdout


def driver_functions():
    plugin = re.search(r"Filename +(.*)", plugin_details())[1]
    libraries = re.findall(r"=> (\S*libgstcuda\S*)", launch.execute(["ldd", plugin]).stdout)
    binary = b"".join(Path(path).read_bytes() for path in [plugin, *libraries])
    return {name.decode() for name in re.findall(rb"(cu[A-Z]\w+)\0", binary)}


@pytest.fixture(scope="module", params=["hidden-gpu", "failing-driver"])
def no_gpu(request, tmp_path_factory):
    """An environment without a usable GPU, even on a machine that has one."""
    folder = tmp_path_factory.mktemp("driver")
    env = {"CUDA_VISIBLE_DEVICES": "-1", "GST_REGISTRY": folder / "registry.bin"}
    if request.param == "failing-driver":
        launch.need_program("cc")
        if "memory:CUDAMemory" not in plugin_details():
            pytest.skip("the plugin was built without CUDA")
        others = [f"int {name}(void) {{ return 3; }}" for name in driver_functions() if name not in FAILING_DRIVER]
        source = "\n".join([FAILING_DRIVER, *others])
        built = launch.execute(["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "libcuda.so.1"], input=source)
        assert built.returncode == 0, built.stdout
        env["LD_LIBRARY_PATH"] = ":".join(filter(None, [str(folder), launch.environment().get("LD_LIBRARY_PATH")]))
    assert launch.execute(["gst-inspect-1.0", "geodesictrace"], env=env).returncode == 0
    return env


def test_cpu_takes_over_and_says_so_once(no_gpu):
    stages = *traced({}, {"sky": "grid"}, frames=5), SMALL
    printed = launch.run(*stages, "fakesink", env=no_gpu)
    assert len([line for line in printed.splitlines() if "CPU" in line]) == 1, printed
    assert ("failing driver started" in printed) == ("LD_LIBRARY_PATH" in no_gpu)
    on_cpu = launch.output_of(*traced({}, {"sky": "grid", "backend": "cpu"}, frames=5), SMALL)
    assert launch.output_of(*stages, env=no_gpu) == on_cpu


def test_second_tracer_does_not_hang(no_gpu):
    branch = launch.command(*traced({}, {"sky": "grid"}), SMALL, "fakesink")
    assert launch.execute([*branch, *branch[1:], *branch[1:]], env=no_gpu, timeout=30).returncode == 0


def test_choosing_the_cpu_needs_no_notice(no_gpu):
    assert "CPU" not in launch.run(*traced({}, {"sky": "grid", "backend": "cpu"}), SMALL, "fakesink", env=no_gpu)


def test_asking_for_cuda_is_an_error_not_a_fallback(no_gpu):
    assert "backend=cuda" in launch.error_of(*traced({}, {"backend": "cuda"}), SMALL, env=no_gpu)


def test_plugin_links_no_nvidia_library():
    plugin = re.search(r"Filename +(.*)", plugin_details())[1]
    linked = launch.execute(["ldd", plugin]).stdout
    assert "libgstreamer" in linked
    assert not re.search("libcuda|libnvrtc", linked)
