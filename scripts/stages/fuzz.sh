# A short run of each fuzzer from a fixed seed. For a long one, set XACCEL_FUZZ_RUNS.
# shellcheck shell=bash disable=SC2154
say "The fuzzers"
fuzz_build=$root/build/test-fuzz
need_packages clang-14 libclang-rt-14-dev libomp-14-dev
CC=clang-14 CXX=clang++-14 cmake -S "$root/test/fuzz" -B "$fuzz_build" -G Ninja >/dev/null
cmake --build "$fuzz_build"
for fuzzer in "$fuzz_build"/fuzz_*; do
    "$fuzzer" -seed=1 -runs="${XACCEL_FUZZ_RUNS:-20000}" -len_control=0 -max_len=256 \
        -artifact_prefix="$fuzz_build/" \
        2>"$results/${fuzzer##*/}.log" || attempt false "$fuzzer"
    tail -n 30 "$results/${fuzzer##*/}.log" | grep -v '^#'
done
