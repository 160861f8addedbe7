# The Python package inside PyTorch and JAX. PyTorch is conda-forge's, as PyPI's needs all of CUDA.
# shellcheck shell=bash disable=SC2154
say "Python: with PyTorch and JAX, on the CPU"
if command -v micromamba >/dev/null; then
    need_conda frameworks python=3.12 pytorch-cpu=2.13 pip
    python=$cache/conda-frameworks/bin/python
    "$python" -c 'import torch' # a broken one must not pass for a missing one
else
    new_environment frameworks # PyTorch's tests will be skipped
fi
XACCEL_CUDA=OFF pip_install "$root" pytest markdown-it-py jax array-api-strict "${python_peers[@]}"

XACCEL_CUDA=OFF python_tests "$python" python-frameworks "$root/test/python/frameworks"
# Other stages run the rest of these.
python_tests "$python" docs-frameworks -k "other_libraries and frameworks.md" "$root/test/docs"
XACCEL_CUDA=OFF python_tests "$python" python-tensors -k torch-cpu "$root"/test/python/test_*.py
