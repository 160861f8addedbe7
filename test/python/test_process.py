"""The package among threads, forks and memory limits, and what it says of itself."""

import concurrent.futures
import importlib.metadata
import os
import threading

import numpy as np
from numpy.testing import assert_array_equal
from programs import run
from scipy import ndimage

import xaccel


def test_threads_get_their_own_results(kind, rng):
    masks = [rng.random((100 + 9 * i, 200)) < 0.5 for i in range(64)]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda mask: xaccel.label(kind.put(mask), connectivity=4)[0], masks)
    for mask, labels in zip(masks, results, strict=True):
        assert_array_equal(kind.get(labels), ndimage.label(mask)[0])


def test_python_runs_during_a_call():
    """Only with the GIL released can another thread see the output half written."""
    image, out = np.eye(120), np.full((120, 120), -1, np.float32)
    options = {"method": "brute_force", "device": "reference", "out": out}
    worker = threading.Thread(target=xaccel.distance, args=[image != 1], kwargs=options)
    worker.start()
    seen = set()
    while worker.is_alive():
        seen.add((bool(out[0, 0] >= 0), bool(out[-1, -1] >= 0)))
    assert (True, False) in seen


def test_set_threads_decides_how_many_start():
    assert run("""
        import os
        before = len(os.listdir("/proc/self/task"))
        for threads in 1, 3:
            xaccel.set_threads(threads)
            xaccel.distance(np.eye(2000), device="cpu")
            print(len(os.listdir("/proc/self/task")) - before, end=" ")
        """) == "0 2"  # fmt: skip


def test_forked_workers_do_not_hang():
    program = """
        import multiprocessing
        def count(side):
            return xaccel.label(np.eye(side), connectivity=4)[1]
        xaccel.set_threads(4)
        count(3000)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map_async(count, [2000, 3000]).get(60), count(1000))
        """
    assert run(program) == "[2000, 3000] 1000"


def test_an_import_after_a_fork_does_not_hang():
    """Another library has left a team of OpenMP's threads behind in the parent."""
    program = """
        task = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: None)
        ctypes.CDLL("libgomp.so.1").GOMP_parallel(task, None, 4, 0)
        def count(side):
            import xaccel
            xaccel.set_threads(4)
            return xaccel.label(np.eye(side), connectivity=4, device="cpu")[1]
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map_async(count, [2000, 3000]).get(30))
        """
    assert run(program, imports="ctypes, multiprocessing, numpy as np") == "[2000, 3000]"


def test_exit_while_daemon_threads_work():
    program = """
        import threading, time
        def work():
            while True:
                xaccel.label(np.eye(200, dtype=bool), device="cpu")
        for _ in range(4):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)
        print("done")
        """
    assert run(program) == "done"


def test_memory_error_and_release():
    program = """
        import resource
        def mapped():
            return int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        xaccel.set_threads(1)
        image, out = np.zeros((3000, 3000), np.uint8), np.empty((3000, 3000), np.int32)
        before = mapped()
        resource.setrlimit(resource.RLIMIT_AS, (before + 2**24, -1))
        try:
            xaccel.superpixels(image, out=out, device="cpu")
        except MemoryError:
            print("refused")
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        xaccel.superpixels(image, out=out, device="cpu")
        print(mapped() - before > 2**26)
        xaccel.release_contexts()
        print(mapped() - before > 2**26)
        """
    assert run(program).split() == ["refused", "True", "False"]


def test_imports_only_numpy():
    program = "import sys; print({'cupy', 'torch', 'jax', 'scipy', 'dask'} & sys.modules.keys())"
    assert run(program) == "set()"


def test_info():
    info = xaccel.info()
    assert info.version == xaccel.__version__ == importlib.metadata.version("xaccel")
    assert bool(info.gpus) != bool(info.why_no_gpu)
    assert run("import runpy; runpy.run_module('xaccel', run_name='__main__')") == str(info)
    if expected := os.environ.get("XACCEL_CUDA"):
        assert info.built_with_cuda == (expected == "ON")
        assert ("without CUDA" in str(info)) == (expected == "OFF")


def test_a_missing_gpu_is_an_error_only_when_asked_for():
    program = """
        import os
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        xaccel.set_threads(1)
        print(xaccel.superpixels(np.zeros((900, 900)), count=4)[1])
        try:
            xaccel.label([[1]], device="cuda")
        except xaccel.DeviceError as error:
            print(str(error) == xaccel.info().why_no_gpu)
        """
    assert run(program).split() == ["4", "True"]
