"""Under each of PyTorch's tracers, every function gives what it gives for NumPy's arrays."""

import importlib
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from calls import CALLS, OF_ANY_LENGTH, OF_FIXED_SHAPE, arrays_for, assert_same, scene

import xaccel

torch = pytest.importorskip("torch", minversion="2.10")
pytree = torch.utils._pytree

# A file for each release, with the `_schema` of each of its operators. They are never edited.
RELEASED_OPERATORS = Path(__file__).parent / "operators"


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def kind(request, kind_named):
    return kind_named(request.param)


def each_of(names):
    return pytest.mark.parametrize("call", [CALLS[name] for name in names], ids=[*names])


def tensors_for(kind, call, *options):
    return tuple(map(kind.put, arrays_for(call, *options)))


def check(kind, traced, call, *options):
    actual = traced(*tensors_for(kind, call, *options))
    assert_same(actual, call(*arrays_for(call, *options)), kind.get)


class Module(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *tensors):
        return self.function(*tensors)


def test_every_function_on_arrays_is_tried():
    functions = {name for name in xaccel.__all__ if inspect.isfunction(getattr(xaccel, name))}
    others = {"info", "set_threads", "release_contexts"}
    assert {name.split()[0] for name in CALLS} == functions - others


@each_of(CALLS)
def test_opcheck(kind, call):
    tensors = tensors_for(kind, call)
    graph = torch.export.export(Module(call), tensors).module()
    checked = []

    class Checker(torch.fx.Interpreter):
        def call_function(self, target, args, kwargs):
            if getattr(target, "namespace", None) == "xaccel":
                checked.append(torch.library.opcheck(target, args, kwargs))
            return super().call_function(target, args, kwargs)

    Checker(graph).run(*tensors)
    assert [set(report.values()) for report in checked] == [{"SUCCESS"}]


@each_of(CALLS)
def test_one_compiled_graph_serves_every_size(kind, call):
    compiled = torch.compile(call, fullgraph=True, dynamic=True, backend="aot_eager")
    check(kind, compiled, call)
    with torch.compiler.set_stance("fail_on_recompile"):
        check(kind, compiled, call, 1, 40, 27)


def test_the_default_compiler(kind):
    def steps(heights, photo):
        labels, count, stats = xaccel.label_with_stats(heights > 0.6, values=heights)
        peak = xaccel.min_max_loc(xaccel.distance(labels == 0))
        regions, _ = xaccel.superpixels(photo.flip(0) if torch.is_tensor(photo) else photo[::-1])
        return count + 1, stats["area"] * 2, peak.max_loc[0] + peak.max, regions + labels

    check(kind, torch.compile(steps, fullgraph=True), steps)


@pytest.mark.parametrize("strict", [False, True])
@each_of(CALLS)
def test_an_exported_program_is_saved_and_loaded(kind, call, strict, tmp_path):
    program = torch.export.export(Module(call), tensors_for(kind, call), strict=strict)
    torch.export.save(program, tmp_path / "program.pt2")
    check(kind, torch.export.load(tmp_path / "program.pt2").module(), call, 1)


@pytest.mark.parametrize("release", sorted(RELEASED_OPERATORS.glob("*.txt")), ids=lambda p: p.stem)
def test_programs_that_a_release_saved_still_find_their_operators(release):
    importlib.import_module("xaccel.torch")
    for released in map(torch._C.parse_schema, release.read_text().splitlines()):
        current = getattr(torch.ops.xaccel, released.name.removeprefix("xaccel::")).default._schema
        assert current.is_backward_compatible_with(released), f"{released} became {current}"


@pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated", "ignore:torch.as_tensor results")
@each_of(CALLS)
def test_jit_trace(kind, call):
    def flat(*arrays):
        return tuple(pytree.tree_leaves(call(*arrays)))

    # Its own check calls `flat` untraced, and cannot compare a count that is then an int.
    traced = torch.jit.trace(flat, tensors_for(kind, call), check_trace=False)
    assert_same(traced(*tensors_for(kind, call, 1)), flat(*arrays_for(call, 1)), kind.get)


@each_of(OF_FIXED_SHAPE)
def test_vmap_over_a_last_axis(kind, call):
    items = [tensors_for(kind, call, seed) for seed in range(3)]
    stacks = [torch.stack(tensors, -1) for tensors in zip(*items, strict=True)]
    results = torch.vmap(call, in_dims=-1)(*stacks)
    for seed in range(3):
        item = pytree.tree_map(lambda stack, at=seed: stack[at], results)
        assert_same(item, call(*arrays_for(call, seed)), kind.get)


@each_of(OF_FIXED_SHAPE)
def test_vmap_over_no_items(kind, call):
    one = [tensor[None] for tensor in tensors_for(kind, call)]
    results = pytree.tree_leaves(torch.vmap(call)(*(stack[:0] for stack in one)))
    for result, of_one in zip(results, pytree.tree_leaves(torch.vmap(call)(*one)), strict=True):
        assert (result.shape, result.dtype) == (of_one[:0].shape, of_one.dtype)


def test_nested_vmaps_that_share_an_image(kind):
    heights, masks = scene()["heights"], np.stack([scene(seed)["mask"] for seed in range(6)])
    search = torch.vmap(torch.vmap(lambda mask: xaccel.min_max_loc(kind.put(heights), mask).max))
    maxima = search(kind.put(masks).unflatten(0, (2, 3)))
    assert maxima.flatten().tolist() == [heights[mask].max() for mask in masks]


@each_of(OF_ANY_LENGTH)
def test_vmap_refuses_results_of_unequal_lengths(kind, call):
    with pytest.raises(RuntimeError, match="lengths depend on the data"):
        torch.vmap(call)(*(tensor[None] for tensor in tensors_for(kind, call)))


def test_meta_tensors_give_shapes():
    labels, counts = xaccel.label(torch.empty(8, 1, 50, 60, device="meta"), spatial_dims=2)
    assert (labels.shape, counts.shape, labels.is_meta) == ((8, 1, 50, 60), (8, 1), True)


def test_options_that_change_between_compiled_calls(kind):
    def work(mask, area, spacing):
        return xaccel.label(mask, min_area=area), xaccel.distance(mask, spacing_x=spacing)

    compiled, mask = torch.compile(work, fullgraph=True, backend="aot_eager"), scene()["mask"]
    for options in (2, 1.5), (3, 2.5), (9, 0.5):
        assert_same(compiled(kind.put(mask), *options), work(mask, *options), kind.get)


def test_a_float_that_is_an_option_and_a_factor_does_not_go_stale(kind):
    compiled = torch.compile(lambda x, s: xaccel.distance(x, spacing_x=2 * s) * s)
    row = kind.put(np.float32([[0, 1]]))
    assert [compiled(row, s)[0, 1].item() for s in (1.0, 2.0, 3.0, 4.0)] == [2, 8, 18, 32]


def test_a_traced_count_serves_as_an_option(kind):
    def paint(photo):
        regions, count = xaccel.superpixels(photo, size=6)
        return xaccel.superpixel_mean_image(regions, photo, count=count)

    compiled = torch.compile(paint, fullgraph=True, backend="aot_eager")
    for seed in range(3):
        check(kind, compiled, paint, seed)
    with pytest.warns(torch.jit.TracerWarning, match="treated as a constant"):
        torch.jit.trace(paint, tensors_for(kind, paint))


def test_numbers_of_numpy_and_pytorch_serve_as_options(kind):
    spacings, yes, background = np.float32([1.5, 2]), np.True_, np.uint8(1)

    def work(ids, heights):
        limit = 3 * xaccel.min_max_loc(heights).max
        labels, _ = xaccel.label(ids, by_value=yes, background=background)
        return xaccel.distance(labels, spacing_x=spacings[0], max_distance=limit)

    compiled = torch.compile(work, backend="aot_eager")
    for seed in range(3):
        check(kind, compiled, work, seed)


def test_each_function_is_compiled_on_its_own_account():
    with torch._dynamo.config.patch(recompile_limit=1):
        for function in xaccel.label, xaccel.distance, xaccel.fill_holes:
            assert (
                torch.compile(function, fullgraph=True, backend="eager")(torch.eye(3)) is not None
            )


def test_numpy_arrays_inside_a_compiled_function():
    def count(mask):
        return mask * xaccel.label(mask.numpy())[1]

    mask = torch.from_numpy(scene()["mask"])
    assert torch.equal(torch.compile(count, backend="eager")(mask), count(mask))


def test_results_are_constants_to_autograd(kind):
    def loss(heights):
        return (heights * xaccel.distance(heights.round())).sum()

    heights = kind.put(scene()["heights"]).requires_grad_()
    torch.compile(loss, fullgraph=True, backend="aot_eager")(heights).backward()
    for gradient in heights.grad, torch.func.grad(loss)(heights):
        assert_same(gradient.detach(), xaccel.distance(scene()["heights"].round()), kind.get)


@pytest.mark.parametrize("layout", [torch.clone, torch.t], ids=["in place", "through a copy"])
def test_overwriting_what_autograd_saved_fails_the_backward_pass(kind, layout):
    out = layout(kind.put(np.ones((9, 9), np.float32)))
    loss = (torch.ones_like(out, requires_grad=True) * out).sum()
    xaccel.distance(kind.put(np.eye(9)), out=out)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_out_may_be_an_inference_tensor(kind):
    mask = scene()["mask"]
    with torch.inference_mode():
        out = kind.put(np.zeros(mask.shape, np.float32))
    assert_same(xaccel.distance(kind.put(mask), out=out), xaccel.distance(mask), kind.get)


def test_out_in_a_compiled_function(kind):
    mask = scene()["mask"]
    out = kind.put(np.zeros(mask.shape, np.int64))
    fill = torch.compile(
        lambda image: xaccel.distance(image, squared=True, out=out),
        fullgraph=True,
        backend="aot_eager",
    )
    assert fill(kind.put(mask)) is out
    assert_same(out, xaccel.distance(mask, squared=True, dtype="int64"), kind.get)


@pytest.mark.parametrize(
    ("wrong", "error", "message"),
    [
        (lambda x: xaccel.label(x[0]), ValueError, "must have the shape"),
        (lambda x: xaccel.label(x, connectivity=5), ValueError, "connectivity"),
        (lambda x: xaccel.label(x, 4), TypeError, "too many positional"),
        (lambda x: xaccel.label(x, colour=4), TypeError, "colour"),
        (lambda x: xaccel.remove_small(x), TypeError, "min_area"),
        (lambda x: xaccel.label(x, out=x.float()), TypeError, "not float32"),
        (lambda x: xaccel.distance(x, out=x[:2].float()), ValueError, "out must have the shape"),
        (lambda x: xaccel.min_max_loc(x, channel=-1), ValueError, "channel must be"),
    ],
)
def test_bad_arguments_are_named(wrong, error, message):
    with pytest.raises(error, match=message):
        torch.vmap(wrong)(torch.ones(2, 5, 5, dtype=torch.bool))


def test_a_mode_that_only_watches_changes_no_result():
    from torch.utils.flop_counter import FlopCounterMode

    with FlopCounterMode(display=False):
        assert type(xaccel.label(torch.eye(5))[1]) is int


def test_the_operators_appear_when_needed(tmp_path):
    """Even if xaccel is imported first, and its first call is compiled."""
    save = """import xaccel, torch
count = torch.compile(lambda x: xaccel.label(x, connectivity=4)[1], fullgraph=True, backend="eager")
assert count(torch.eye(5)) == 5
class Count(torch.nn.Module):
    def forward(self, x): return xaccel.label(x, connectivity=4)[1]
torch.export.save(torch.export.export(Count(), (torch.ones(5, 5),)), "count.pt2")"""
    load = """import torch, xaccel.torch
assert torch.export.load("count.pt2").module()(torch.eye(5)) == 5"""
    for program in save, load:
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def sample(name):
    return runpy.run_path(Path(__file__).parents[3] / "samples" / name)


def test_the_sample_learns():
    before, after = sample("boundary_loss.py")["train"]()
    assert before < 0.5 and after > 0.8


def test_the_sample_cleans_masks(kind):
    from scipy import ndimage

    def without_small(mask, structure, spared):
        labels, _ = ndimage.label(mask, structure)
        is_kept = np.bincount(labels.ravel()) >= program["SMALLEST_AREA"]
        is_kept[labels[spared]] = True
        return mask & is_kept[labels]

    program, eight = sample("clean_masks.py"), np.ones((3, 3))
    device, border = "cuda" if kind.on_gpu else "cpu", np.ones((program["SIDE"],) * 2, bool)
    border[1:-1, 1:-1] = False
    step = program["clean"]
    if kind.on_gpu:
        step = program["as_graph"](step, program["predict"](device)[1])
    for _ in range(2):
        _, logits = program["predict"](device)
        masks, counts = map(kind.get, step(logits))
        for item, given in enumerate(kind.get(logits)[:, 0] > 0):
            expected = without_small(~without_small(~given, None, border), eight, False)
            np.testing.assert_array_equal(masks[item, 0], expected)
            assert counts[item, 0] == 1
    for before, after, right in program["main"]():
        assert before > 1000 and after == program["BATCH"] and right > 0.998
