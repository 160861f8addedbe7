# The tests pin results, so passing them here shows that NEON gives the bits that x86 does.
# shellcheck shell=bash disable=SC2154
say "The core for 64-bit Arm, under emulation"
arm_build=$root/build/test-arm
need_packages g++-aarch64-linux-gnu qemu-user
cross_build_tests aarch64 "$arm_build"
compiled_tests "$arm_build" arm

# Emulated time means nothing, so the hot loops' files must show work on whole vectors.
for source in label/cpu/{scan,write} distance/cpu/{pack,passes_32,tiles_32} minmax/cpu/range \
    stereo/cpu/{describe,filter,inherit,propagate,scan} superpixels/cpu/{batch,pyramid,sweep}; do
    neon=$(aarch64-linux-gnu-objdump -d "$arm_build/CMakeFiles/xaccel_core.dir/src/$source.c.o" |
        grep -cE '\s([suf]?(add|sub|mul|mla|min|max|abd)[a-z2]*|cm[a-z]+|tbl|and)\s+v[0-9]+\.(16b|8h|4s)' || true)
    echo "$source.c: $neon instructions of NEON"
    ((neon >= 4)) || attempt false "$source.c must use NEON"
done
