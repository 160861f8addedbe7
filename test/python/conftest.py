"""Runs a test on each kind of array. A kind whose library or GPU is missing is skipped."""

import functools

import numpy as np
import pytest

import xaccel


class Kind:
    """Moves NumPy arrays to one library and device, and checks that results come from there."""

    def __init__(self, name):
        self.name = name
        self.module = pytest.importorskip(name.split("-")[0])
        self.on_gpu = name in ("cupy", "torch-cuda")
        if self.on_gpu and not gpus():
            pytest.skip("needs a GPU")

    def put(self, array):
        if self.name.startswith("torch"):
            return self.module.from_numpy(np.array(array)).to(self.name.removeprefix("torch-"))
        return self.module.asarray(array)

    def get(self, array):
        sample = self.put(np.zeros(1))
        assert type(array) is type(sample)
        if self.name == "numpy":
            return array
        assert array.device == sample.device
        return array.get() if self.name == "cupy" else array.cpu().numpy()

    def get_all(self, columns):
        return {name: self.get(column) for name, column in columns.items()}


@functools.cache
def gpus():
    return xaccel.info().gpus


@pytest.fixture(params=["numpy", "torch-cpu", "cupy", "torch-cuda"])
def kind(request):
    return Kind(request.param)


@pytest.fixture(params=["cupy", "torch-cuda"])
def gpu_kind(request):
    return Kind(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def mask(rng):
    return rng.random((61, 83)) < 0.4


@pytest.fixture
def photo(rng):
    """Blocks of flat colour under a little noise."""
    blocks = rng.integers(20, 235, (6, 8, 3)).repeat(13, 0).repeat(11, 1)
    return (blocks + rng.integers(-6, 7, blocks.shape)).astype(np.uint8)
