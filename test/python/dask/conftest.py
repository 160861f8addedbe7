import dask
import pytest

import xaccel


@pytest.fixture(params=["numpy", "cupy"])
def xp(request):
    """The library whose arrays the chunks are."""
    if request.param == "cupy" and not xaccel.info().gpus:
        pytest.skip("needs a GPU")
    return pytest.importorskip(request.param)


@pytest.fixture(autouse=True)
def _one_task_at_a_time():
    with dask.config.set(scheduler="synchronous"):
        yield
