# shellcheck shell=bash disable=SC2154
need_packages python3-dev python3-numpy
for kind in shared world; do
    say "Inside OpenCV's build, and installed with it: $kind"
    configure_opencv "$kind"
    cmake --build "$opencv_build"
    rm -rf "$opencv_build/installed"
    cmake --install "$opencv_build" >/dev/null
    variant_tests=("$root/test/installed/inside_opencv.py")
    [[ $kind == world ]] || variant_tests+=("$root/misc/python/test")
    OpenCV_ROOT=$opencv_build/installed CUDAToolkit_ROOT=$cuda_toolkit \
        PYTHONPATH=$(echo "$opencv_build"/installed/lib/python3*/*-packages) \
        LD_LIBRARY_PATH=$cuda_toolkit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        with_cuda python_tests /usr/bin/python3 "variant-$kind" "${variant_tests[@]}"
done

say "Fetched by a C project, with CUDA"
CUDACXX=$cuda_toolkit/bin/nvcc python_tests /usr/bin/python3 variant-slow "$root/test/installed" -m slow
