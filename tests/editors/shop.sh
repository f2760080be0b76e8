# shellcheck shell=bash
# Sourced by the tests of editors that have no plugin. Changes to a temporary copy of examples/shop, with a new HOME.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
server=$(realpath "${FIXWRIGHT:?must name the server}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/bin" "$scratch/home"
ln -s "$server" "$scratch/bin/fixwright"
unset "${!XDG_@}" "${!GIT_@}"
export HOME=$scratch/home PATH=$scratch/bin:$PATH GIT_CONFIG_NOSYSTEM=1 LC_ALL=C.UTF-8

cp -R "$checkout/examples/shop" "$scratch/shop"
cd "$scratch/shop" || exit
git init --quiet
git config user.name Test
git config user.email test@example.com
git add --all
git commit --quiet --message 'feat: start'

# Prints the first block of code below a heading of docs/editors.md, so that the manual's set-up is what is tested.
setup_from_manual() {
  awk -v heading="## $1" '$0 == heading { found = 1 } found && /^```/ { if (inside++) exit; next } inside' \
    "$checkout/docs/editors.md"
}
