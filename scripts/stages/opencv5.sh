# shellcheck shell=bash disable=SC2154,SC1090
say "OpenCV 5"
usual_release=$opencv_release
use_opencv_release 5.1.0.95
source "$root/scripts/stages/module.sh"
cmake --build "$opencv_build" --target xaccel xaccel_samples
XACCEL_BIN=$opencv_build/bin python_tests /usr/bin/python3 programs-opencv5 "$root/test/command"
use_opencv_release "$usual_release"
