# shellcheck shell=bash disable=SC2154
# The Python package as its users get it: installed by pip, in environments outside the checkout.
need_packages git python3-dev python3-venv
need_cuda_toolkit

# new_environment NAME: sets $python to the interpreter of an empty environment.
new_environment() {
    /usr/bin/python3 -m venv --clear "$cache/python-$1"
    python=$cache/python-$1/bin/python
}
pip_install() { "$python" -m pip install --quiet --no-compile "$@"; }

say "Python: from a git URL, without CUDA, on NumPy 1"
new_environment git
XACCEL_CUDA=OFF pip_install "git+file://$root"
pip_install pytest scipy "numpy<2"
XACCEL_CUDA=OFF python_tests "$python" python-git "$root"/test/python/test_{arrays,process}.py

say "Python: from a wheel, with CUDA and the extra dask"
new_environment wheel
wheels=$root/build/wheels
rm -rf "$wheels"
CUDACXX=$cuda_toolkit/bin/nvcc CUDAARCHS=${CUDAARCHS:-75-virtual} "$python" -m pip wheel --quiet \
    --no-deps --wheel-dir "$wheels" --config-settings cmake.define.XACCEL_WERROR=ON "$root"
pip_install "$(echo "$wheels"/*.whl)[dask]" pytest pandas distributed zarr
"$python" -m xaccel
XACCEL_CUDA=ON python_tests "$python" python-wheel "$root/test/python"
