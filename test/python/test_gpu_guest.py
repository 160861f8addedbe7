"""The package inside a program that captures graphs, pools its memory or breaks its GPU."""

import concurrent.futures
import contextlib
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import run
from test_gpu import new_stream

import xaccel

only_torch = pytest.mark.parametrize("kind", ["torch-cuda"], indirect=True)
only_cupy = pytest.mark.parametrize("kind", ["cupy"], indirect=True)


@pytest.fixture(autouse=True)
def without_contexts():
    xaccel.release_contexts()


@pytest.fixture
def masks(rng):
    return rng.random((2, 3, 200, 300)) < 0.45


def work(masks):
    """Uses the scratch, the counters, and a converted input."""
    return *xaccel.label(masks, spatial_dims=2), xaccel.distance(masks * 1.0, spatial_dims=2)


def assert_work(kind, results, masks):
    np.testing.assert_equal(tuple(map(kind.get, results)), work(masks))


@contextlib.contextmanager
def capturing(kind):
    """Captures as the library does by default. Gives a function that then replays, and waits."""
    cuda = kind.module.cuda
    if kind.name == "cupy":
        with cuda.Stream() as stream:  # a blocking one, which any use of the default stream spoils
            stream.begin_capture()
            try:
                yield lambda: (graph.launch(stream), stream.synchronize())
            finally:
                graph = stream.end_capture()
    else:
        graph = cuda.CUDAGraph()
        with cuda.graph(graph):
            yield lambda: (graph.replay(), cuda.synchronize())


def bytes_in_use(kind):
    if kind.name == "cupy":
        return kind.module.get_default_memory_pool().used_bytes()
    return kind.module.cuda.memory_allocated()


@only_torch
@pytest.mark.parametrize("warms_up", [True, False])
def test_pytorch_s_usual_recipe(kind, masks, warms_up):
    images, cuda = kind.put(masks[0]), kind.module.cuda
    if warms_up:
        side = cuda.Stream()
        side.wait_stream(cuda.current_stream())
        with cuda.stream(side):
            work(images)
        cuda.current_stream().wait_stream(side)
    with capturing(kind) as replay:
        results = work(images)
    for new in masks[::-1]:
        images.copy_(kind.put(new))
        replay()
        assert_work(kind, results, new)


@only_torch
def test_a_graph_of_pytorch_s_needs_no_context(kind, masks):
    images, cuda = kind.put(masks[0]), kind.module.cuda
    stream, current = new_stream(kind)
    with current:
        work(images)
    graph = cuda.CUDAGraph()
    with cuda.graph(graph, stream=stream):
        results = work(images)
    xaccel.release_contexts()
    with current:
        others = [kind.put(np.full(2**power, 7, np.uint8)) for power in [*range(8, 22)] * 4]
        graph.replay()
        assert_work(kind, results, masks[0])
        assert all((other == 7).all() for other in others)


@only_cupy
def test_cupy_s_pool_does_not_hand_out_a_graph_s_scratch(kind, masks):
    images = kind.put(masks[0])
    with capturing(kind) as replay:
        stream = kind.module.cuda.get_current_stream()
        labels, counts = xaccel.label(images, spatial_dims=2)
        # These drop a count, and a converted input.
        kept = xaccel.remove_small(images, 9), xaccel.distance(images.transpose(0, 2, 1))
    with stream:
        others = [kind.put(np.full(2**power, 7, np.uint8)) for power in [*range(8, 22)] * 4]
        replay()
        assert all((other == 7).all() for other in others)
    np.testing.assert_equal((labels.get(), counts.get()), work(masks[0])[:2])
    assert_array_equal(kept[0].get(), xaccel.remove_small(masks[0], 9))


@only_torch
def test_a_graph_with_cuda_s_asynchronous_allocator(kind, monkeypatch):
    monkeypatch.setenv("PYTORCH_CUDA_ALLOC_CONF", "backend:cudaMallocAsync")
    program = """
        def work(masks):
            labels, counts = xaccel.label(masks * 1.0, spatial_dims=2)
            return labels, counts, xaccel.distance(labels, spatial_dims=2)
        masks = torch.zeros(3, 200, 300, dtype=torch.bool, device="cuda")
        work(masks)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            results = work(masks)
        for _ in range(3):
            new = torch.rand(masks.shape) < 0.45
            masks.copy_(new)
            graph.replay()
            assert all(torch.equal(a.cpu(), b) for a, b in zip(results, work(new)))
        assert torch.equal(xaccel.distance(results[0], spatial_dims=2), results[2])
        print(torch.cuda.get_allocator_backend(), flush=True)
        os._exit(0)  # PyTorch warns when a graph's results are freed
        """
    assert run(program, imports="os, torch, xaccel") == "cudaMallocAsync"


MUST_WAIT = {
    "a count": lambda ids: xaccel.label(ids[0]),
    "extremes": lambda ids: xaccel.min_max_loc(ids[0]),
    "a table": lambda ids: xaccel.label_with_stats(ids, spatial_dims=2),
    "floats by value": lambda ids: xaccel.label(ids * 0.5, spatial_dims=2, by_value=True),
    "ranks": lambda ids: xaccel.label(ids * 0.5, spatial_dims=2, by_value=True, background=1.5),
    "a named method": lambda ids: xaccel.label(
        ids[0],
        connectivity=4,
        by_value=True,
        background=None,
        numbering="first_pixel",
        method="lequiv",
    ),
}


@pytest.mark.parametrize("call", MUST_WAIT.values(), ids=MUST_WAIT)
def test_a_call_that_must_wait_leaves_the_capture_intact(gpu_kind, masks, call):
    ids = gpu_kind.put(masks[0].astype(np.int32))
    call(ids)
    with capturing(gpu_kind) as replay:
        with pytest.raises(ValueError, match="has to wait"):
            call(ids)
        distances = xaccel.distance(ids)
    replay()
    assert_array_equal(gpu_kind.get(distances), xaccel.distance(masks[0]))


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_a_capture_survives_other_threads_calls_and_ends(gpu_kind, masks, rng, device):
    left = rng.integers(0, 256, (480, 640), np.uint8)

    def match():
        return xaccel.stereo(left, np.roll(left, -3, 1), disparities=32, device=device)

    def use_the_gpu_and_stay():
        work(images)
        match()
        has_worked.set()
        may_end.wait()

    images, has_worked, may_end = gpu_kind.put(masks[0]), threading.Event(), threading.Event()
    old = threading.Thread(target=use_the_gpu_and_stay, daemon=True)
    old.start()
    assert has_worked.wait(60)
    with capturing(gpu_kind) as replay:
        results = work(images)
        with concurrent.futures.ThreadPoolExecutor(1) as new:
            disparities = new.submit(match).result()
        may_end.set()
        old.join()
        assert_array_equal(match(), disparities)  # and the capturing thread's own
        xaccel.distance(images)
    replay()
    assert_work(gpu_kind, results, masks[0])
    expected = xaccel.stereo(left, np.roll(left, -3, 1), disparities=32, device="cpu")
    assert_array_equal(disparities, expected)


@only_cupy
def test_the_cpu_answers_after_a_sticky_error(kind):
    program = """
        left = np.random.default_rng(0).integers(0, 256, (480, 640), np.uint8)
        def match(device):
            return xaccel.stereo(left, np.roll(left, -3, 1), disparities=32, device=device)
        xaccel.set_threads(1)  # so that auto prefers the GPU
        expected = match("auto")
        source = 'extern "C" __global__ void fault(int* nowhere) { *nowhere = 1; }'
        cupy.RawKernel(source, "fault")((1,), (1,), (np.uint64(8),))
        try:
            cupy.cuda.Device().synchronize()
        except cupy.cuda.runtime.CUDARuntimeError:
            print("broken")
        for _ in "an open context", "a new one":
            print(np.array_equal(match("auto"), expected))
            xaccel.release_contexts()
        try:
            match("cuda")
        except xaccel.DeviceError:
            print("refused", flush=True)
        os._exit(0)  # CuPy complains as it unloads the kernel
        """
    output = run(program, imports="os, cupy, numpy as np, xaccel")
    assert output.split() == ["broken", "True", "True", "refused"]


@only_cupy
def test_release_returns_while_the_stream_waits_on_python_code(kind):
    program = """
        faulthandler.dump_traceback_later(30, exit=True)
        with cupy.cuda.Stream() as stream:
            xaccel.distance(cupy.eye(500))
            xaccel.distance(np.eye(500), device="cuda")
            stream.launch_host_func(time.sleep, 0.3)
            xaccel.release_contexts()
            stream.synchronize()
        print("returned")
        """
    assert run(program, imports="faulthandler, time, cupy, numpy as np, xaccel") == "returned"


def test_a_call_after_another_library_resets_the_device(no_gpu):
    if reason := xaccel.info().why_no_gpu:
        no_gpu(reason)
    program = """
        mask = np.random.default_rng(0).random((300, 400)) < 0.5
        expected = xaccel.label(mask, device="cpu")
        for _ in range(3):
            np.testing.assert_equal(xaccel.label(mask, device="cuda"), expected)
            print(ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxReset_v2(0), end="")
        """
    assert run(program, imports="ctypes, numpy as np, xaccel") == "000"


def test_scratch_comes_from_the_pool_and_goes_back(gpu_kind):
    image = gpu_kind.put(np.eye(2000, dtype=bool))
    out = gpu_kind.put(np.empty(image.shape, np.float32))
    before = bytes_in_use(gpu_kind)
    xaccel.distance(image, out=out)
    held = bytes_in_use(gpu_kind)
    assert held > before + 2000**2 // 8
    xaccel.distance(image, out=out)
    assert bytes_in_use(gpu_kind) == held
    xaccel.release_contexts()
    assert bytes_in_use(gpu_kind) == before


@only_cupy
def test_the_pool_s_limit_holds_for_scratch(kind):
    image, out = kind.module.eye(2000, dtype=bool), kind.module.empty((2000, 2000), "float32")
    pool = kind.module.cuda.MemoryPool()
    pool.set_limit(2**16)
    with kind.module.cuda.using_allocator(pool.malloc), pytest.raises(MemoryError):
        xaccel.distance(image, out=out)
    assert_array_equal(xaccel.distance(image).get(), xaccel.distance(image.get()))
