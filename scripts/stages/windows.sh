# The tests pin results, so passing them here shows that Windows gets the bits that Linux does.
# shellcheck shell=bash disable=SC2154
say "The core for Windows, under Wine"
windows_build=$root/build/test-windows
windows_root=$cache/mingw
need_packages g++-mingw-w64-x86-64-posix wine wine64 libwine-dev clang-14 libomp-14-dev
cross_build_tests mingw "$windows_build"

mingw_runtime=$(dirname "$(x86_64-w64-mingw32-gcc-posix -print-libgcc-file-name)")
export WINEPREFIX=$windows_root/wine WINEDEBUG=-all
export WINEPATH="$windows_root/bin;$mingw_runtime;/usr/x86_64-w64-mingw32/lib"
# Wine's services start here. A test that started them would hand them its output, and ctest would
# wait for them to close it.
mkdir -p "$WINEPREFIX"
wineserver --persistent=60 || true # it fails if it runs already
wineboot --init &>/dev/null
compiled_tests "$windows_build" windows
python_tests /usr/bin/python3 windows "$root/test/installed/on_windows.py"
