"""Runs a test on each kind of array. A kind whose library or GPU is missing is skipped."""

import functools
import importlib
import os

import numpy as np
import pytest

import xaccel

GPU_KINDS = ["cupy", "torch-cuda"]

# JAX reads these once. It would take most of a GPU's memory, which the other libraries need too.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ["JAX_NUM_CPU_DEVICES"] = "2"


class Kind:
    """Moves NumPy arrays to one library and device, and checks that results come from there."""

    def __init__(self, name):
        self.name = name
        self.module = pytest.importorskip(name.split("-")[0])
        self.on_gpu = name in GPU_KINDS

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
def why_no_gpu(name):
    """Why arrays of a kind in GPU_KINDS cannot be used, or None if they can."""
    if reason := xaccel.info().why_no_gpu:
        return reason
    try:
        module = importlib.import_module(name.split("-")[0])
    except ImportError as error:
        return str(error)
    return None if module.cuda.is_available() else f"{module.__name__} finds no GPU"


@pytest.fixture
def kind_named(no_gpu):
    """Makes a Kind, or ends the test if that kind is missing."""

    def make(name):
        if name in GPU_KINDS and (reason := why_no_gpu(name)):
            no_gpu(reason)
        return Kind(name)

    return make


@pytest.fixture(params=["numpy", "torch-cpu", *GPU_KINDS])
def kind(request, kind_named):
    return kind_named(request.param)


@pytest.fixture(params=GPU_KINDS)
def gpu_kind(request, kind_named):
    return kind_named(request.param)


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
