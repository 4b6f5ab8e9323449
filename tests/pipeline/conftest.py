import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

pytest.register_assert_rewrite("launch")

import launch  # noqa: E402
import reports  # noqa: E402


def pytest_addoption(parser):
    parser.addoption(
        "--cases", type=int, metavar="N", help="run at most N cases of each test, and none that needs a GPU"
    )


def pytest_collection_modifyitems(config, items):
    if not (most := config.getoption("cases")):
        return
    tests = defaultdict(list)
    for item in items:
        if "cuda" not in item.fixturenames and "cuda" not in item.name.partition("[")[2]:
            tests[item.path, item.originalname].append(item)
    # From the middle of each share: the first case is often the plainest, or the reference's.
    kept = {cases[(2 * i + 1) * len(cases) // (2 * most)] for cases in tests.values() for i in range(most)}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


@pytest.fixture(autouse=True)
def nothing_reported():
    """Fails a test whose programs leaked or upset a sanitizer."""
    yield
    if findings := reports.take(launch.REPORTS):
        pytest.fail(findings, pytrace=False)


@pytest.fixture
def cuda():
    """Skips the test without a GPU, or fails it if GEODESIC_REQUIRE_GPU is set."""
    launch.need_cuda()


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    """Each value of geodesictrace's `backend` property in turn."""
    if request.param == "cuda":
        launch.need_cuda()
    return request.param


@pytest.fixture(params=["none", "baseline", "avx2", "avx512", "cuda"])
def engine(request):
    """geodesictrace's properties for each build of the kernels that this machine can run."""
    if request.param == "cuda":
        launch.need_cuda()
        return {"backend": "cuda"}
    flag = {"avx2": "avx2", "avx512": "avx512f"}.get(request.param)
    if flag and flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor has no {flag}")
    return {"backend": "cpu", "simd": request.param}


@pytest.fixture
def display(tmp_path):
    """A private X server, whose screen is the file Xvfb_screen0."""
    launch.need_program("Xvfb")
    launch.need_program("xdotool")
    launch.need_element("ximagesink")
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "160x90x24", "-fbdir", tmp_path]
    with launch.running([*server, "-noreset"], stdout=subprocess.PIPE, text=True) as process:
        yield f":{process.stdout.readline().strip()}"


@pytest.fixture
def record_property(record_property):
    """Records figures as plain numbers: a numpy number ends a parallel run, whose workers cannot send it."""
    return lambda name, figure: record_property(name, np.asarray(figure).tolist())
