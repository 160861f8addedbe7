# shellcheck shell=bash disable=SC2154
for kind in gpu plain; do
    tests=$([[ $kind == plain ]] || echo with_cuda)
    say "Inside OpenCV's build: $kind"
    configure_opencv "$kind"
    cmake --build "$opencv_build" --target opencv_test_xaccel opencv_perf_xaccel
    $tests attempt "$opencv_build/bin/opencv_test_xaccel" --gtest_output="xml:$results/module-$kind.xml"
    $tests attempt "$opencv_build/bin/opencv_perf_xaccel" --gtest_output="xml:$results/perf-$kind.xml" \
        --perf_force_samples=1 --perf_min_samples=1 >"$results/perf-$kind.log"
done
