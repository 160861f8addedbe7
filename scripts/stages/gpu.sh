# What only a GPU shows. Needs CUDA's toolkit, with nvcc and compute-sanitizer on PATH, and the GPU
# to itself. XACCEL_GPU_STEPS chooses among the steps below; `limits` takes about 70 GB on the host
# and as much on the GPU. CUDAARCHS=75-virtual tests the oldest PTX.
# shellcheck shell=bash disable=SC2154
gpu_build=$root/build/test-gpu
gpu_logs=$results/gpu

# in_background LOG COMMAND...
in_background() {
    { "${@:2}" >"$gpu_logs/$1.log" 2>&1 || echo "$1" >>"$gpu_logs/failed"; } &
}

await_background() {
    local log
    wait
    [[ -f $gpu_logs/failed ]] || return 0
    while read -r log; do
        tail -n 25 "$gpu_logs/$log.log"
        attempt false "$gpu_logs/$log.log"
    done <"$gpu_logs/failed"
    rm "$gpu_logs/failed"
}

gpu_tests() {
    say "The core's tests, on the GPU too"
    OMP_WAIT_POLICY=passive compiled_tests "$gpu_build" gpu
}

sanitize() {
    compute-sanitizer --tool "$1" --print-limit 0 --error-exitcode 1 "${@:2}"
}

# Labelling's union-find races by design, as comments in these functions explain.
sanitize_races() {
    local report benign='labelling::(<unnamed>::)?(Climb|unite|find_root|mark_seam)\b'
    report=$(compute-sanitizer --tool racecheck --print-limit 0 "$@") || { echo "$report" && return 1; }
    echo "$report"
    ! grep 'access at' <<<"$report" | grep -vE "$benign"
}

# One tool's long kernels would starve the others of their turns on the GPU, so racecheck runs apart.
gpu_sanitizers() {
    say "compute-sanitizer"
    local tool properties=$gpu_build/bin/test_properties
    for tool in memcheck initcheck synccheck; do
        XACCEL_TEST_REPEAT=2 in_background "$tool" sanitize "$tool" "$properties" 'cuda*' 'first_calls*'
    done
    await_background
    for tool in memcheck initcheck synccheck; do
        in_background "$tool-large" sanitize "$tool" "$properties" cuda 'large_calls*'
        in_background "$tool-stacks" sanitize "$tool" "$properties" cuda '*_of_stacks*'
    done
    await_background
    XACCEL_TEST_REPEAT=2 in_background racecheck sanitize_races "$properties" cuda 'first_calls*'
    await_background
    attempt grep SUMMARY "$gpu_logs"/*check*.log
}

# For each repeat, a thread of test_many_cases has 4 cases of each of the 17 functions.
gpu_properties() {
    say "Random calls against the reference"
    local back_end repeat=$((${XACCEL_GPU_CASES:-1000000} / 2 / 68 / $(nproc) + 1))
    for back_end in cuda cuda-from-host; do
        CMOCKA_TEST_ABORT=1 XACCEL_TEST_REPEAT=$repeat in_background "random-$back_end" \
            "$gpu_build/bin/test_many_cases" "$back_end"
        await_background
    done
    XACCEL_TEST_FULL=1 XACCEL_TEST_REPEAT=100 in_background random-opencl \
        "$gpu_build/bin/test_properties" opencl 'random_calls*'
    XACCEL_TEST_REPEAT=15 OMP_WAIT_POLICY=passive in_background random-cpu \
        "$gpu_build/bin/test_properties" 'cpu*' 'random_calls*'
    await_background
    awk '/^cases:/ { cases[$4] += $2 } END { for (device in cases) print cases[device], "cases on", device }' \
        "$gpu_logs"/random-*.log
}

gpu_memory() {
    say "Memory over 100,000 calls, at ten times the pixels, when it runs out, and on the worst patterns"
    local memory=$gpu_build/bin/test_memory
    XACCEL_TEST_FULL=1 in_background memory-cpu "$memory" cpu
    XACCEL_TEST_FULL=1 attempt "$memory" cuda
    XACCEL_TEST_FULL=1 attempt "$memory" cuda-from-host 'a_full_device*'
    XACCEL_TEST_FULL=1 attempt "$memory" opencl
    await_background
    cat "$gpu_logs/memory-cpu.log"
    XACCEL_TEST_FULL=1 attempt "$gpu_build/bin/test_worst_patterns" cuda
    XACCEL_TEST_FULL=1 attempt "$gpu_build/bin/test_worst_patterns" cpu
}

gpu_limits() {
    say "Images, volumes and batches at the limits"
    XACCEL_TEST_FULL=1 attempt "$gpu_build/bin/test_huge"
    XACCEL_TEST_FULL=1 attempt "$gpu_build/bin/test_huge_stacks"
    XACCEL_TEST_FULL=1 attempt "$gpu_build/bin/test_huge_regions"
}

say "The core for this GPU"
mkdir -p "$gpu_logs"
cmake -S "$root" -B "$gpu_build" -G Ninja -DXACCEL_TESTS=ON -DXACCEL_CUDA=ON -DXACCEL_OPENCV=OFF \
    -DCMAKE_CUDA_ARCHITECTURES="${CUDAARCHS:-native}" -DCMAKE_CUDA_FLAGS=-lineinfo >/dev/null
cmake --build "$gpu_build" >"$gpu_logs/build.log" || { cat "$gpu_logs/build.log" && false; }
for step in ${XACCEL_GPU_STEPS:-tests sanitizers properties memory limits}; do
    XACCEL_REQUIRE_GPU=1 "gpu_$step"
done
