# shellcheck shell=bash disable=SC2034
# What the scripts beside this file share: the package lists, installing and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${GPUPRIMES_BUILD_DIR:-$root/build}
cores=$(getconf _NPROCESSORS_ONLN)

# shellcheck source=scripts/install.sh
source "$root/scripts/install.sh"

# Debian's and Ubuntu's names. package-names.txt has those of other systems.
program_packages=(g++ cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers libcli11-dev libfmt-dev
  libgmp-dev nlohmann-json3-dev libutfcpp-dev libxxhash-dev pocl-opencl-icd)
test_packages=(libgtest-dev libgmock-dev libprimesieve-dev libprimecount-dev oclgrind primesieve-bin
  primecount-bin openmpi-bin libopenmpi-dev python3 python3-numpy python3-dev pybind11-dev python3-tqdm jq hyperfine
  gnuplot-nox zsh man-db pkg-config dpkg-dev file git acl ccache)

# The suites and checks have caches of their own, but PoCL need compile each kernel only once.
share_pocl_cache() { export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$build/test-cache/pocl}; }

# The system's NumPy package serves only the system's Python, which need not come first on the PATH.
python_with_numpy() {
  local python
  type -ap python3 | while read -r python; do
    if "$python" -c 'import numpy' 2>/dev/null; then echo "$python" && break; fi
  done
}

# So the compiler cache serves precompiled headers, and every clone of the project.
export CCACHE_SLOPPINESS=${CCACHE_SLOPPINESS:-pch_defines,time_macros,include_file_mtime,include_file_ctime}
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} CCACHE_NOHASHDIR=1

precompiled_headers=-DCMAKE_PROJECT_gpuprimes_INCLUDE=$root/cmake/PrecompileHeaders.cmake
by_folder=-DCMAKE_PROJECT_INCLUDE=$root/cmake/CompileByFolder.cmake

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1
  shift
  if [[ ! -e $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    set -- -G Ninja "$@"
  fi
  if [[ ! -e $folder/CMakeCache.txt ]] && command -v ccache >/dev/null; then
    set -- -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@"
  fi
  if [[ $(package_manager) == brew ]]; then
    # Homebrew keeps these headers out of its prefix, since macOS has an OpenCL of its own.
    set -- "-DOPENCL_CLHPP_INCLUDE_DIR=$(brew --prefix)/opt/opencl-clhpp-headers/include" "$@"
  fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
} >&2 </dev/null

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  (($# == 0)) || set -- --target "$@"
  cmake --build "$folder" --parallel "$cores" "$@"
} >&2 </dev/null
