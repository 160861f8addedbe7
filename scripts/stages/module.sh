# shellcheck shell=bash disable=SC2154
for kind in gpu plain; do
    tests=$([[ $kind == plain ]] || echo with_cuda)
    name=$opencv_release-$kind
    say "Inside OpenCV's build: $name"
    configure_opencv "$kind"
    cmake --build "$opencv_build" --target opencv_test_xaccel opencv_perf_xaccel
    $tests attempt "$opencv_build/bin/opencv_test_xaccel" --gtest_output="xml:$results/module-$name.xml"
    $tests attempt "$opencv_build/bin/opencv_perf_xaccel" --gtest_output="xml:$results/perf-$name.xml" \
        --perf_force_samples=1 --perf_min_samples=1 >"$results/perf-$name.log"
done
