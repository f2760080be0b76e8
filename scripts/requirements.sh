# shellcheck shell=bash
# Sourced by the other scripts: moves to the top of the checkout, and installs what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/fixwright-dev

# Installs those of the named Debian packages that are not there yet.
require_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is no Debian system. Make sure that the equivalents of these are installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

require_build_packages() {
  local boost=libboost-dev
  # Debian 12's default Boost is older than we need.
  if grep -qs 'VERSION_CODENAME=bookworm' /etc/os-release; then boost=libboost1.81-dev; fi
  require_packages ca-certificates g++ cmake ninja-build pkg-config git "$boost" catch2 libcli11-dev libdeflate-dev \
    libfmt-dev libgit2-dev libsimdjson-dev libssl-dev libtomlplusplus-dev libxxhash-dev libyaml-cpp-dev \
    libjemalloc-dev libpugixml-dev nlohmann-json3-dev rapidjson-dev libcmark-dev libre2-dev libhttp-parser-dev \
    libmbedtls-dev libpcre2-dev libssh2-1-dev zlib1g-dev
}

# Installs conda-forge packages in a folder, unless that has been done.
install_from_conda() {
  local prefix=$1
  shift
  [[ ! -e $prefix/complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is not installed, so tests that need one of these may be SKIPPED: $*" >&2
    return
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
  touch "$prefix/complete"
}

# Puts the programs that Debian lacks, or has too old, on PATH: the editors, ruff, pre-commit and a new git.
require_conda_tools() {
  install_from_conda "$tool_cache/tools" 'nvim>=0.11' code-server ruff pre-commit
  # Emacs brings a linker and an assembler, which must not take the place of the system's.
  install_from_conda "$tool_cache/editors" 'emacs>=30' helix
  mkdir -p "$tool_cache/links"
  # Only the tests of hooks in git's config use this git, so it has another name on PATH.
  install_from_conda "$tool_cache/git" 'git>=2.54'
  ln -sf "$tool_cache/git/bin/git" "$tool_cache/links/fixwright-new-git"
  ln -sf "$tool_cache"/editors/bin/{emacs,hx} "$tool_cache/links"
  export PATH=$tool_cache/links:$tool_cache/tools/bin:$PATH
}

require_node() {
  command -v npm >/dev/null || require_packages nodejs npm
  local folder
  for folder in clients/vscode tests/hook-tools; do
    if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
      npm ci --prefix "$folder" --no-audit --no-fund --loglevel error
    fi
  done
}

# The one place that has the number is CMakeLists.txt.
fixwright_version() {
  sed -n 's/^project(fixwright VERSION \([^ ]*\) .*/\1/p' CMakeLists.txt
}

# Configures a preset if need be, and builds the given targets or all.
build_preset() {
  local preset=$1 folder=build
  shift
  [[ $preset == release ]] || folder=build/$preset
  [[ -e $folder/build.ninja ]] || cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build "$folder" --parallel "$(nproc)" ${1:+--target} "$@"
}
