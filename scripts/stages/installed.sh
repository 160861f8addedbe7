# shellcheck shell=bash disable=SC2154
say "Installed, and used from outside the checkout"
need_packages git dpkg-dev file clang-14 libomp-14-dev
configure_standalone
# Without micromamba, the tests against conda-forge's OpenCV are skipped.
if command -v micromamba >/dev/null; then
    need_conda opencv-4.13 'libopencv=4.13=headless*'
    need_conda opencv-5.0 'libopencv=5.0=*'
fi
XACCEL_BUILD=$standalone_build XACCEL_CACHE=$cache CUDAToolkit_ROOT=$cuda_toolkit \
    with_cuda python_tests /usr/bin/python3 installed "$root/test/installed" -m "not slow"
