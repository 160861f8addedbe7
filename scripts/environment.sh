# Shared by the scripts: installs what a step needs and configures OpenCV's own build.
# Downloads and OpenCV's build trees live in $XACCEL_CACHE, outside the checkout.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XACCEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/xaccel}
cuda_toolkit=$cache/cuda-13.0
python_tools=$cache/tools
quick_build=$root/build/test-quick
standalone_build=$root/build/test-standalone
tested_architectures=${CUDAARCHS:-75;120-real} # the oldest and the newest

# The release, as PyPI numbers it, of the OpenCV that is built from source.
use_opencv_release() { opencv_release=$1 opencv_source=$cache/opencv-$1; }
use_opencv_release 4.14.0.94

say() { printf '\n== %s\n' "$*"; }

# alone COMMAND...: scripts that run side by side take turns to install things.
alone() {
    mkdir -p "$cache"
    (
        flock 9
        "$@"
    ) 9>"$cache/$1.lock"
}

need_packages() { alone install_packages "$@"; }
need_python_tools() { alone install_python_tools "$@"; }
need_cuda_toolkit() { alone download_cuda_toolkit; }
need_opencv_source() { alone download_opencv_source; }

install_packages() {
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
        libcli11-dev nlohmann-json3-dev libtiff-dev libpng-dev libjpeg-dev
}

need_test_packages() {
    need_build_packages
    need_packages ccache libcmocka-dev libgtest-dev ocl-icd-opencl-dev pocl-opencl-icd python3-dev \
        python3-venv python3-pytest python3-skimage python3-tifffile
}

# The stages build the same sources in many configurations. Through ccache each file is compiled
# once for all those in which it comes out the same.
share_compilations() {
    export CMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER=ccache CCACHE_DIR=$cache/ccache CCACHE_NOHASHDIR=1
    export CCACHE_BASEDIR=$cache # so that OpenCV's build trees, which lie side by side, look alike
    export CCACHE_IGNOREOPTIONS='-std=*' # which Debian's CMake and pip's put in different places
}

install_python_tools() {
    need_packages python3-venv
    [[ -x $python_tools/bin/pip ]] || python3 -m venv "$python_tools"
    "$python_tools/bin/pip" install --quiet "$@"
}

# NVIDIA's wheels hold a whole compiler and NPP, so the tests need no system toolkit.
download_cuda_toolkit() {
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
download_opencv_source() {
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

configure_quick() {
    cmake -S "$root" -B "$quick_build" -G Ninja -DXACCEL_{OPENCL,OPENCV,PROGRAMS,TESTS,WERROR}=ON \
        -DXACCEL_CUDA=OFF >/dev/null
}

build_quick() {
    configure_quick
    cmake --build "$quick_build"
}

configure_standalone() {
    need_cuda_toolkit
    CUDAARCHS=$tested_architectures cmake -S "$root" -B "$standalone_build" -G Ninja \
        -DXACCEL_{CUDA,OPENCL,OPENCV,PROGRAMS,TESTS,WERROR}=ON -DBUILD_SHARED_LIBS=OFF \
        -DCMAKE_CUDA_COMPILER="$cuda_toolkit/bin/nvcc" -DCUDAToolkit_ROOT="$cuda_toolkit" >/dev/null
}

# need_conda NAME PACKAGE...: makes the environment $cache/conda-NAME from conda-forge.
need_conda() {
    local prefix=$cache/conda-$1
    [[ -f $prefix/complete ]] && return
    say "Downloading ${*:2} into $prefix"
    rm -rf "$prefix"
    micromamba create --yes --prefix "$prefix" --channel conda-forge "${@:2}" >/dev/null
    touch "$prefix/complete"
}

# configure_opencv KIND: sets $opencv_build to a tree of OpenCV with this module inside.
#   benchmark  static and optimised, with the benchmark's peers
#   gpu        static, with the tests, CUDA and OpenCL
#   plain      static, with the tests, without CUDA and OpenCL
#   shared     shared, with cv2
#   world      opencv_world, with CUDA as a language of CMake's
configure_opencv() {
    local modules=xaccel contrib=(cudev) paths=$root options name
    opencv_build=$cache/opencv-$opencv_release-$1
    local gpu=(-DWITH_{CUDA,OPENCL}"=ON" -DCUDA_TOOLKIT_ROOT_DIR="$cuda_toolkit"
        -DCUDA_ARCH_BIN="${XACCEL_CUDA_ARCH:-9.0}" -DCUDA_ARCH_PTX=)
    local quick=(-DCPU_DISPATCH= -DCV_ENABLE_INTRINSICS=OFF -DCMAKE_C_FLAGS_RELEASE=-O1
        -DCMAKE_CXX_FLAGS_RELEASE=-O0)
    local static=(-DBUILD_SHARED_LIBS=OFF -DBUILD_{ZLIB,PNG,JPEG,TIFF}"=ON" -DXACCEL_PROGRAMS=ON
        -DOPENCV_PYTHON_SKIP_DETECTION=ON)
    local installed=("${gpu[@]}" "${quick[@]}" -DBUILD_SHARED_LIBS=ON
        -DCMAKE_INSTALL_PREFIX="$opencv_build/installed")
    case $1 in
    benchmark)
        modules+=,ts,imgcodecs contrib+=(cudaimgproc cudastereo ximgproc)
        options=("${static[@]}" "${gpu[@]}" -DCPU_DISPATCH=AVX2)
        ;;
    gpu)
        modules+=,ts,imgcodecs
        options=("${static[@]}" "${quick[@]}" "${gpu[@]}")
        ;;
    plain)
        modules+=,ts,imgcodecs contrib=()
        options=("${static[@]}" "${quick[@]}" -DWITH_{CUDA,OPENCL}"=OFF")
        ;;
    shared) # without imgcodecs, cv2 would get no type stubs
        modules+=,python3,imgcodecs
        options=("${installed[@]}" -DPYTHON3_EXECUTABLE=/usr/bin/python3 -DPYTHON3_LIMITED_API=ON)
        ;;
    world) # which looks for these two modules even if BUILD_LIST leaves them out
        options=("${installed[@]}" -DBUILD_opencv_world=ON -DBUILD_opencv_{imgcodecs,highgui}"=OFF"
            -DENABLE_CUDA_FIRST_CLASS_LANGUAGE=ON -DCMAKE_CUDA_COMPILER="$cuda_toolkit/bin/nvcc")
        ;;
    esac
    need_opencv_source
    [[ $1 == plain ]] || need_cuda_toolkit
    for name in "${contrib[@]}"; do
        modules+=,$name paths+=";$opencv_source/opencv_contrib/modules/$name"
    done
    for name in CUFFT CUBLAS CUDNN NVCUVID NVCUVENC IPP ITT ADE PROTOBUF FLATBUFFERS QUIRC WEBP \
        AVIF OPENJPEG JASPER OPENEXR FFMPEG GSTREAMER V4L GTK 1394 OBSENSOR EIGEN LAPACK VA \
        VA_INTEL VTK KLEIDICV; do
        options+=("-DWITH_$name=OFF")
    done
    cmake -S "$opencv_source/opencv" -B "$opencv_build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DBUILD_LIST="$modules" -DOPENCV_EXTRA_MODULES_PATH="$paths" -DBUILD_opencv_apps=OFF \
        -DBUILD_JAVA=OFF -DXACCEL_WERROR=ON "${options[@]}" >"$opencv_build.log" 2>&1 ||
        { cat "$opencv_build.log" && false; }
}
