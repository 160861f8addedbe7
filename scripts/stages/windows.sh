# The tests pin results, so passing them here shows that Windows gets the bits that Linux does.
# shellcheck shell=bash disable=SC2154
say "The core for Windows, under Wine"
windows_build=$root/build/test-windows
windows_root=$cache/windows
need_packages g++-mingw-w64-x86-64-posix wine wine64 libwine-dev clang-14 libomp-14-dev

# build_for_windows SOURCE BUILD [CMAKE OPTIONS]
build_for_windows() {
    PKG_CONFIG_LIBDIR=$windows_root/lib/pkgconfig \
        cmake -S "$1" -B "$2" -G Ninja --toolchain "$root/cmake/mingw.cmake" "${@:3}" >/dev/null
    cmake --build "$2"
}

# No package has cmocka for MinGW, so it is built from the system's source package.
if [[ ! -f $windows_root/lib/pkgconfig/cmocka.pc ]]; then
    mkdir -p "$windows_root"/{lists/partial,source}
    # shellcheck disable=SC2016  # apt's own variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' \
        "Release: $(source /etc/os-release && echo "$VERSION_CODENAME")" | sort -u >"$windows_root/sources.list"
    source_apt=(apt-get -qq -oDir::Etc::SourceList="$windows_root/sources.list"
        -oDir::Etc::SourceParts=- -oDir::State::Lists="$windows_root/lists" -oDir::Cache="$windows_root")
    (cd "$windows_root" && "${source_apt[@]}" update && "${source_apt[@]}" source --download-only cmocka)
    tar -xf "$windows_root"/cmocka_*.orig.tar.xz -C "$windows_root/source" --strip-components=1
    build_for_windows "$windows_root"/{source,build} -DWITH_EXAMPLES=OFF -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$windows_root"
    cmake --install "$windows_root/build" >/dev/null
fi

build_for_windows "$root" "$windows_build" -DXACCEL_{TESTS,WERROR}=ON -DXACCEL_{CUDA,OPENCL,OPENCV}=OFF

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
