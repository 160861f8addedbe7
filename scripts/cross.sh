# Shared by the stages that build for another platform. A TARGET is a toolchain file of cmake/, and
# what it needs is installed into $cache/TARGET.
# shellcheck shell=bash disable=SC2154

# cross_build TARGET SOURCE BUILD [CMAKE OPTIONS]
cross_build() {
    PKG_CONFIG_LIBDIR=$cache/$1/lib/pkgconfig \
        cmake -S "$2" -B "$3" -G Ninja --toolchain "$root/cmake/$1.cmake" "${@:4}" >/dev/null
    cmake --build "$3"
}

# need_cross_cmocka TARGET: builds the system's source package. No package has cmocka for MinGW, and
# Ubuntu keeps its packages for Arm on other mirrors.
need_cross_cmocka() {
    local prefix=$cache/$1
    [[ -f $prefix/lib/pkgconfig/cmocka.pc ]] && return
    mkdir -p "$prefix"/{lists/partial,source}
    # shellcheck disable=SC2016  # apt's own variables
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
        "Release: $(source /etc/os-release && echo "$VERSION_CODENAME")" | sort -u >"$prefix/sources.list"
    local apt=(apt-get -qq -oDir::Etc::SourceList="$prefix/sources.list" -oDir::Etc::SourceParts=-
        -oDir::State::Lists="$prefix/lists" -oDir::Cache="$prefix")
    (cd "$prefix" && "${apt[@]}" update && "${apt[@]}" source --download-only cmocka)
    tar -xf "$prefix"/cmocka_*.orig.tar.xz -C "$prefix/source" --strip-components=1
    cross_build "$1" "$prefix"/{source,build} -DWITH_EXAMPLES=OFF -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$prefix"
    cmake --install "$prefix/build" >/dev/null
}

# cross_build_tests TARGET BUILD: the core's CPU code and its tests.
cross_build_tests() {
    need_cross_cmocka "$1"
    cross_build "$1" "$root" "$2" -DXACCEL_{TESTS,WERROR}=ON -DXACCEL_{CUDA,OPENCL,OPENCV}=OFF
}
