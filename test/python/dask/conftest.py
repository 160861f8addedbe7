import dask
import pytest


@pytest.fixture(params=["numpy", "cupy"])
def xp(request, kind_named):
    """The library whose arrays the chunks are."""
    return kind_named(request.param).module


@pytest.fixture(params=[2, 3], ids=["image", "volume"])
def axes(request):
    return request.param


@pytest.fixture(autouse=True)
def _one_task_at_a_time():
    with dask.config.set(scheduler="synchronous"):
        yield
