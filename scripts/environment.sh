# Shared by the scripts: installs what a step needs and configures OpenCV's own build.
# Downloads and OpenCV's build trees live in $XACCEL_CACHE, outside the checkout.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XACCEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/xaccel}
opencv_release=4.14.0.94
opencv_source=$cache/opencv-$opencv_release
cuda_toolkit=$cache/cuda-13.0
python_tools=$cache/tools
checked_build=$root/build/test-core

say() { printf '\n== %s\n' "$*"; }

need_packages() {
    local missing=() package sudo=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_build_packages() {
    need_packages build-essential cmake ninja-build pkg-config opencl-headers libopencv-dev \
        libcli11-dev nlohmann-json3-dev
}

need_test_packages() {
    need_build_packages
    need_packages libcmocka-dev libboost-context-dev ocl-icd-opencl-dev pocl-opencl-icd \
        python3-pytest python3-skimage python3-tifffile
}

need_python_tools() {
    need_packages python3-venv
    [[ -x $python_tools/bin/pip ]] || python3 -m venv "$python_tools"
    "$python_tools/bin/pip" install --quiet "$@"
}

# NVIDIA's wheels hold a whole compiler and NPP, so the tests need no system toolkit.
need_cuda_toolkit() {
    [[ -d $cuda_toolkit ]] && return
    say "Downloading the CUDA toolkit into $cuda_toolkit"
    local wheels=$cache/cuda-wheels library
    need_python_tools --upgrade --target "$wheels" nvidia-cuda-nvcc==13.0.88 \
        nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-runtime==13.0.96 \
        nvidia-cuda-cccl==13.0.85 nvidia-cuda-culibos==13.0.85 nvidia-npp==13.0.1.2
    ln -sfn lib "$wheels/nvidia/cu13/lib64"
    for library in "$wheels"/nvidia/cu13/lib/*.so.13; do
        ln -sf "$(basename "$library")" "${library%.13}"
    done
    mv "$wheels/nvidia/cu13" "$cuda_toolkit"
    rm -r "$wheels"
}

# The source archive of OpenCV's Python package holds the whole of opencv and opencv_contrib.
need_opencv_source() {
    [[ -d $opencv_source ]] && return
    say "Downloading OpenCV $opencv_release into $opencv_source"
    local download=$cache/opencv-download
    need_python_tools unearth
    mkdir -p "$download/tree"
    "$python_tools/bin/unearth" --no-binary --download "$download" \
        "opencv-contrib-python-headless==$opencv_release" >/dev/null
    tar -xf "$download"/*.tar.gz -C "$download/tree" --strip-components=1
    mv "$download/tree" "$opencv_source"
    rm -r "$download"
}

configure_checked() {
    cmake -S "$root" -B "$checked_build" -G Ninja -DXACCEL_TESTS=ON -DXACCEL_WERROR=ON \
        -DXACCEL_SANITIZE=ON -DXACCEL_CUDA=EMULATED -DXACCEL_OPENCL=ON -DXACCEL_OPENCV=OFF \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1' -DCMAKE_CXX_FLAGS='-O1 -g1' >/dev/null
}

# configure_opencv cuda|plain: sets $opencv_build to a static OpenCV with this module inside.
# The CUDA tree also lists the benchmark's peers, which are compiled only when it asks for them.
configure_opencv() {
    local contrib=$opencv_source/opencv_contrib/modules
    local modules=xaccel,ts,imgcodecs paths=$root options=() name
    opencv_build=$cache/opencv-$opencv_release-$1
    need_opencv_source
    if [[ $1 == cuda ]]; then
        need_cuda_toolkit
        for name in cudev cudaimgproc cudastereo ximgproc; do
            modules+=,$name paths+=";$contrib/$name"
        done
        options=(-DWITH_CUDA=ON -DCUDA_TOOLKIT_ROOT_DIR="$cuda_toolkit" -DWITH_OPENCL=ON
            -DCUDA_ARCH_BIN="${XACCEL_CUDA_ARCH:-9.0}" -DCUDA_ARCH_PTX= -DCPU_DISPATCH=AVX2)
    else
        options=(-DWITH_CUDA=OFF -DWITH_OPENCL=OFF -DCPU_DISPATCH= -DCMAKE_CXX_FLAGS_RELEASE=-O0)
    fi
    for name in CUFFT CUBLAS CUDNN NVCUVID NVCUVENC IPP ITT ADE PROTOBUF FLATBUFFERS QUIRC WEBP \
        AVIF OPENJPEG JASPER OPENEXR FFMPEG GSTREAMER V4L GTK 1394 OBSENSOR EIGEN LAPACK VA \
        VA_INTEL VTK KLEIDICV; do
        options+=("-DWITH_$name=OFF")
    done
    for name in ZLIB PNG JPEG TIFF; do options+=("-DBUILD_$name=ON"); done
    cmake -S "$opencv_source/opencv" -B "$opencv_build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_LIST="$modules" -DOPENCV_EXTRA_MODULES_PATH="$paths" \
        -DBUILD_opencv_apps=OFF -DBUILD_JAVA=OFF -DOPENCV_PYTHON_SKIP_DETECTION=ON \
        -DXACCEL_WERROR=ON -DXACCEL_PROGRAMS=ON "${options[@]}" >"$opencv_build.log" 2>&1 ||
        { cat "$opencv_build.log" && false; }
}
