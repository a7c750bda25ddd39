# shellcheck shell=bash disable=SC2034
# What the scripts beside this file share: the package lists, installing and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${GPUPRIMES_BUILD_DIR:-$root/build}
cores=$(getconf _NPROCESSORS_ONLN)

# Debian's and Ubuntu's names.
program_packages=(g++ cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers libcli11-dev libfmt-dev
  nlohmann-json3-dev libutfcpp-dev libxxhash-dev pocl-opencl-icd)
test_packages=(libgtest-dev libgmock-dev libprimesieve-dev libprimecount-dev libgmp-dev oclgrind primesieve-bin
  primecount-bin openmpi-bin libopenmpi-dev python3 python3-numpy jq hyperfine gnuplot-nox zsh man-db pkg-config
  dpkg-dev file git)

# Installs those of the given packages that are missing. Where it cannot, it names them and goes on,
# since they may be there in another form.
install_missing() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [[ -e $build/CMakeCache.txt ]] || echo "This needs your system's equivalents of: $*"
    return 0
  fi
  for package; do
    # shellcheck disable=SC2016
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *?i\ * ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo)
  echo "Installing: ${missing[*]}"
  # One unreachable source fails the update, though the others may hold all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
    echo "That failed. As root, run: apt-get install ${missing[*]}"
} >&2 </dev/null

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1
  shift
  if [[ ! -e $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
    set -- -G Ninja "$@"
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
