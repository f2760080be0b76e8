# shellcheck shell=bash
# Sourced by scripts/package: downloads from Debian what cannot be installed beside the system's own packages.

# Runs `apt-get` in DIRECTORY with a private list of sources of TYPE, so that the system's list is not changed.
# Usage: private_apt DIRECTORY TYPE ARGUMENT...
private_apt() {
  local work=$1 type=$2 list options
  shift 2
  mkdir -p "$work/lists/partial" "$work/sources"
  cat /etc/apt/sources.list /etc/apt/sources.list.d/*.list 2>/dev/null | sed -n "s/^deb /$type /p" >"$work/sources/all.list" || true
  for list in /etc/apt/sources.list.d/*.sources; do
    [[ ! -e $list ]] || sed "s/^Types:.*/Types: $type/" "$list" >"$work/sources/${list##*/}"
  done
  options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources" -o "Dir::State::Lists=$work/lists"
    -o Dir::State::Status=/dev/null -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)" -o APT::Architectures=arm64)
  (cd "$work" && apt-get "${options[@]}" update && apt-get "${options[@]}" "$@")
}

# Debian has simdjson only as a shared library, so we take its source package.
fetch_simdjson() {
  local work
  work=$(mktemp -d)
  private_apt "$work" deb-src source --download-only simdjson
  mkdir -p build/simdjson
  tar -xf "$work"/simdjson_*.orig.tar.* -C build/simdjson --strip-components=1 --wildcards '*/singleheader'
  rm -rf "$work"
}

# Unpacks the named packages for ARM into build/arm64-libraries.
fetch_arm64_libraries() {
  local work package
  work=$(mktemp -d)
  private_apt "$work" deb -o APT::Architecture=arm64 download "$@"
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$work/unpacked"; done
  mkdir -p build
  mv "$work/unpacked" build/arm64-libraries
  rm -rf "$work"
}
