from pathlib import Path

import numpy as np
import pytest

pytest.register_assert_rewrite("launch")

import launch  # noqa: E402
import reports  # noqa: E402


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
def record_property(record_property):
    """Records figures as plain numbers: a numpy number ends a parallel run, whose workers cannot send it."""
    return lambda name, figure: record_property(name, np.asarray(figure).tolist())
