# The tests pin results, so passing them here shows that NEON gives the bits that x86 does.
# shellcheck shell=bash disable=SC2154
say "The core for 64-bit Arm, under emulation"
arm_build=$root/build/test-arm
arm_root=$cache/arm64
need_packages g++-aarch64-linux-gnu qemu-user

# With lists of its own, so that the system need not take packages of another architecture.
if [[ ! -d $arm_root/usr ]]; then
    mkdir -p "$arm_root/lists/partial"
    arm_apt=(apt-get -qq -oAPT::Architecture{,s}"=arm64" -oDir::State::Lists="$arm_root/lists"
        -oDir::Cache="$arm_root")
    (cd "$arm_root" && "${arm_apt[@]}" update && "${arm_apt[@]}" download libcmocka{0,-dev})
    for package in "$arm_root"/*.deb; do dpkg --extract "$package" "$arm_root"; done
fi

PKG_CONFIG_SYSROOT_DIR=$arm_root PKG_CONFIG_LIBDIR=$arm_root/usr/lib/aarch64-linux-gnu/pkgconfig \
    CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ cmake -S "$root" -B "$arm_build" -G Ninja \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DXACCEL_{TESTS,WERROR}=ON \
    -DCMAKE_CROSSCOMPILING_EMULATOR='qemu-aarch64;-L;/usr/aarch64-linux-gnu' \
    -DXACCEL_{CUDA,OPENCL,OPENCV}=OFF >/dev/null
cmake --build "$arm_build"
compiled_tests "$arm_build" arm

# Emulated time means nothing, so the hot loops' files must show work on whole vectors.
for source in label/cpu/{scan,write} distance/cpu/{pack,passes_32,tiles_32} minmax/cpu/range \
    stereo/cpu/{describe,filter,inherit,propagate,scan} superpixels/cpu/{batch,pyramid,sweep}; do
    neon=$(aarch64-linux-gnu-objdump -d "$arm_build/CMakeFiles/xaccel_core.dir/src/$source.c.o" |
        grep -cE '\s([suf]?(add|sub|mul|mla|min|max|abd)[a-z2]*|cm[a-z]+|tbl|and)\s+v[0-9]+\.(16b|8h|4s)' || true)
    echo "$source.c: $neon instructions of NEON"
    ((neon >= 4)) || attempt false "$source.c must use NEON"
done
