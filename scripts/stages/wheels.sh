# What scripts/wheels makes, each file in a clean environment outside the checkout.
# shellcheck shell=bash disable=SC2154
"$root/scripts/wheels"
dist=$root/build/dist
[[ -z $(find "$dist" -size +100000000c) ]] || attempt false "PyPI takes no file over 100 MB"

say "The kernels' needs, against the smallest GPU"
need_python_tools --upgrade --target "$cache/cuobjdump" nvidia-cuda-cuobjdump==13.5.76
XACCEL_WHEEL=$(echo "$dist"/*-abi3-*.whl) CUOBJDUMP=$cache/cuobjdump/nvidia/cu13/bin/cuobjdump \
    python_tests /usr/bin/python3 kernels "$root/test/installed/kernel_limits.py"

# try_release NAME PYTHON_VERSION HAS_CUDA [PIP ARGUMENTS]: runs the tutorial, and tests that need
# little else.
try_release() {
    say "The $1 on Python $2"
    need_conda "python-$2" "python=$2" pip
    new_environment release "$cache/conda-python-$2/bin/python"
    XACCEL_CUDA=$3 pip_install "${@:4}"
    pip_install pytest scipy scikit-image pandas markdown-it-py
    python_tests "$python" "$1-$2-tutorial" "$root/test/docs/test_pages.py" -k 'test_python_runs and python.md'
    XACCEL_CUDA=$3 python_tests "$python" "$1-$2" "$root"/test/python/test_{arrays,label,process}.py
}

try_release wheel 3.10 ON "$dist"/*-cp310-*.whl
try_release wheel 3.11 ON "$dist"/*-cp311-*.whl
try_release wheel 3.12 ON "$dist"/*-abi3-*.whl
try_release wheel 3.14 ON "$dist"/*-abi3-*.whl
try_release archive 3.12 OFF "$dist"/*.tar.gz
