# shellcheck shell=bash disable=SC2154
# The Python package as its users get it: installed by pip, in environments outside the checkout.
need_packages git
need_cuda_toolkit

say "Python: from a git URL, without CUDA, on NumPy 1"
new_environment git
XACCEL_CUDA=OFF pip_install "git+file://$root"
pip_install pytest scipy "numpy<2"
XACCEL_CUDA=OFF python_tests "$python" python-git "$root"/test/python/test_{arrays,process}.py

say "Python: from a wheel, with CUDA and the extra dask"
new_environment wheel
wheels=$root/build/wheels
rm -rf "$wheels"
CUDACXX=$cuda_toolkit/bin/nvcc CUDAARCHS=$tested_architectures "$python" -m pip wheel --quiet \
    --no-deps --wheel-dir "$wheels" --config-settings cmake.define.XACCEL_WERROR=ON "$root"
pip_install "$(echo "$wheels"/*.whl)[dask]" pytest "${python_peers[@]}" distributed zarr
((!has_gpu)) || pip_install cupy-cuda13x torch
"$python" -m xaccel
XACCEL_CUDA=ON with_cuda python_tests "$python" python-wheel "$root/test/python"
