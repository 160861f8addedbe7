"""Every kernel of a wheel can be launched on every GPU. The stage `wheels` runs this.

The compiler holds a kernel that has launch bounds to a block's registers, and fixed shared memory
to 48 KiB. The emulator holds a launch's block size and dynamic shared memory to those of sm_75.
These tests cover what is left.
"""

import os
import re
import zipfile

import pytest
from projects import run

REGISTERS_OF_A_BLOCK, MOST_THREADS = 65536, 1024
SHARED_BYTES_OF_SM_75 = 64 << 10
MOST_DYNAMIC_BYTES = {
    "write_tile": 32 << 10,  # see max_runs in src/cuda/label/shape.cu
    "rank_ids": 48 << 10,  # sort_shared_bytes in src/cuda/regions/sort.cuh
}


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    """Each kernel's name, PTX, registers and fixed shared memory, once for each architecture."""
    with zipfile.ZipFile(os.environ["XACCEL_WHEEL"]) as wheel:
        library = wheel.extract("xaccel/_core.abi3.so", tmp_path_factory.mktemp("wheel"))
    ptx = run(os.environ["CUOBJDUMP"], "--dump-ptx", "--gpu-architecture", "sm_75", library)
    bodies = dict(re.findall(r"\.entry (\w+)(.*?)\n}\n", ptx, re.DOTALL))
    usage = run(os.environ["CUOBJDUMP"], "--dump-resource-usage", library)
    found = re.findall(r"Function (\w+):\s+REG:(\d+) STACK:\d+ SHARED:(\d+)", usage)
    assert {name for name, *_ in found} == set(bodies)
    return [(name, bodies[name], int(registers), int(shared)) for name, registers, shared in found]


def test_a_kernel_without_launch_bounds_fits_the_largest_block(kernels):
    most, name = max((used, name) for name, body, used, _ in kernels if ".maxntid" not in body)
    assert most * MOST_THREADS <= REGISTERS_OF_A_BLOCK, name


def test_fixed_and_dynamic_shared_memory_fit_together(kernels):
    reserved = 1 << 10  # from sm_90 on, which has far more, the listing includes the system's share
    with_both = {
        (name, shared)
        for name, body, _, shared in kernels
        if "xa_dynamic_shared" in body and shared > reserved
    }
    assert with_both
    for name, shared in with_both:
        dynamic = [size for kernel, size in MOST_DYNAMIC_BYTES.items() if kernel in name]
        assert dynamic, "add this kernel's greatest dynamic size"
        assert shared + dynamic[0] <= SHARED_BYTES_OF_SM_75
