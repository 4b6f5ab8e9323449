import pytest

pytest.register_assert_rewrite("launch")

import launch  # noqa: E402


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
