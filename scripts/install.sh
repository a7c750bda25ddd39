# shellcheck shell=bash
# Installing packages with apt, dnf, pacman or Homebrew. This must run in macOS's bash 3.2, which has no
# mapfile and no associative arrays, and where `set -u` refuses to expand an empty array.

has_commands() {
  local name
  for name; do command -v "$name" >/dev/null || return; done
}

package_manager() {
  if has_commands apt-get dpkg-query; then
    echo apt
  elif has_commands dnf rpm; then
    echo dnf
  elif has_commands pacman; then
    echo pacman
  elif has_commands brew; then
    echo brew
  fi
}

# package_name MANAGER DEBIAN_NAME
package_name() {
  local apt dnf pacman brew
  [[ $1 != apt ]] || { echo "$2" && return; }
  # shellcheck disable=SC2034
  while read -r apt dnf pacman brew; do
    [[ -z $1 || $apt != "$2" ]] || { echo "${!1}" && return; }
  done <"$(dirname "${BASH_SOURCE[0]}")/package-names.txt"
  echo '?'
}

# is_installed MANAGER NAME
is_installed() {
  # shellcheck disable=SC2016
  case $1 in
    apt) [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$2") == *?i\ * ]] ;;
    dnf) rpm --query --whatprovides "$2" ;;
    pacman) pacman --deptest "$2" ;;
    brew) [[ -d $(brew --prefix)/opt/$2 ]] ;;
  esac
} >/dev/null 2>&1

as_root() {
  ((EUID == 0)) || set -- sudo "$@"
  "$@"
}

# install_with MANAGER NAME...
install_with() {
  local manager=$1 advice
  shift
  echo "Installing: $*"
  case $manager in
    apt)
      advice="As root, run: apt-get install"
      # One unreachable source fails the update, though the others may hold all that is needed.
      as_root apt-get update -qq || true
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
      ;;
    dnf)
      advice="As root, run: dnf install"
      as_root dnf install -y "$@"
      ;;
    pacman)
      # Refreshing its lists would mean upgrading the whole system, which is the user's decision.
      advice="As root, run: pacman -Syu"
      as_root pacman -S --needed --noconfirm "$@"
      ;;
    brew)
      advice="Run: brew install"
      brew install "$@"
      ;;
  esac || echo "That failed. $advice$(printf ' %q' "$@")"
}

# Takes Debian's names, and installs what is missing. Where it cannot, it says so and goes on, since the
# packages may be there in another form.
install_missing() {
  local manager package name missing=() unknown=()
  manager=$(package_manager)
  for package; do
    name=$(package_name "$manager" "$package")
    case $name in
      -) ;;
      \?) unknown+=("$package") ;;
      *) is_installed "$manager" "$name" || missing+=("$name") ;;
    esac
  done
  # shellcheck disable=SC2154
  [[ ${#unknown[@]} == 0 || -e $build/CMakeCache.txt ]] || echo "This needs your system's equivalents of: ${unknown[*]}"
  ((${#missing[@]} == 0)) || install_with "$manager" "${missing[@]}"
} >&2 </dev/null
