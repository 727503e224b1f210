#!/usr/bin/env bash
# Shows that a Linux build opens, trains a sample, saves and classifies: with no Python on the path, from a
# read-only folder, as a new user, and by keys and mouse. Needs Xvfb and xdotool.
#     packaging/check.sh [dist/BACA]
set -euo pipefail
built=$(realpath "${1:-$(dirname "$0")/../dist/BACA}")
work=$(mktemp -d)
app=$work/app home=$work/home
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; chmod -R u+w "$work"; rm -rf "$work"' EXIT

fail() {
    echo "FAILED: $*" >&2
    cat "$work/said" "$home"/.local/state/baca/recovery/*.log >&2 2>/dev/null || true
    exit 1
}
passed() { printf '%3d s  %s\n' "$SECONDS" "$*"; }

cp -a "$built" "$app"
chmod -R a+rX,a-w "$app"
mkdir "$home"
user=(env -i -C "$home" HOME="$home" PATH=/nowhere LANG=C.UTF-8)
# Root writes anywhere.
if [ "$(id -u)" = 0 ]; then
    chmod a+rx "$work"
    chown 65534 "$home"
    user=(setpriv --reuid 65534 --regid 65534 --clear-groups "${user[@]}")
fi
! "${user[@]}" "$(command -v touch)" "$app/_internal/probe" 2>/dev/null || fail "the app's folder can be written"

Xvfb -displayfd 3 -nolisten tcp -screen 0 1366x768x24 3>"$work/display" 2>/dev/null &
started+=($!)
until [ -s "$work/display" ]; do sleep 0.1; done
DISPLAY=:$(<"$work/display")
export DISPLAY

# There is no window manager to give the focus.
focus() {
    local window
    window=$(timeout 60 xdotool search --sync --onlyvisible --name "$1") || fail "no window \"$1\""
    xdotool windowfocus --sync "${window%%$'\n'*}"
}
# Until the app has used next to no processor for a second.
settle() {
    local before=-9 now
    for _ in {1..300}; do
        now=$(awk '{print $14 + $15}' "/proc/$pid/stat") || fail "the app has ended"
        [ $((now - before)) -le 2 ] && return
        before=$now
        sleep 1
    done
    fail "the app stays busy"
}
keys() { xdotool key --delay 100 "$@"; settle; }
answer() { focus "$1"; xdotool type --delay 5 "$2"; keys Return; }

SECONDS=0
"${user[@]}" DISPLAY="$DISPLAY" "$app/baca-gui" >"$work/said" 2>&1 &
pid=$!
started+=("$pid")
focus '^BACA$'
passed "the window opened"
settle
passed "it is ready"

# File > Open a sample > the first one.
keys alt+f Down Down Down Down Right Return
focus '^support-messages'
keys ctrl+t
keys ctrl+s
answer '^Save' "$home/support.baca"
rules=$("${user[@]}" "$app/baca" rules support.baca) || fail "no trained project was saved"
grep -q refund <<<"$rules" || fail "the saved rules are not the sample's"
passed "trained a sample and saved it"

printf 'text\nI was charged twice and want a refund\nThe courier lost my parcel\n' >"$home/new.csv"
focus '^support'
keys ctrl+7
keys Tab space
answer '^Choose' "$home/new.csv"
focus '^support'
# Export is at the page's top right.
xdotool mousemove 1310 108 click 1
settle
answer '^Save' "$home/window.csv"
grep -q 'refund,Billing' "$home/window.csv" && grep -q 'parcel,Delivery' "$home/window.csv" ||
    fail "the window did not classify"
passed "classified in the window"

! grep -i python "/proc/$pid/maps" | grep -vF "$app/" || fail "it loaded the Python files above"
focus '^support'
xdotool key ctrl+q
timeout 30 tail --pid "$pid" -f /dev/null && wait "$pid" || fail "it did not quit cleanly"

for format in xlsx parquet; do
    "${user[@]}" "$app/baca" predict support.baca new.csv -o "out.$format" >/dev/null
    "${user[@]}" "$app/baca" search "out.$format" parcel --text-column text 2>&1 | grep courier >/dev/null ||
        fail "the command did not write and read $format"
done
"${user[@]}" "$app/baca" evaluate support.baca --report report.html >/dev/null
passed "the command classified, to Excel and Parquet, and wrote a report"

[ ! -e "$home/.local/state/baca/recovery/errors.log" ] || fail "it logged an error"
[ ! -e "$home/.cache/baca/kernels" ] || fail "it had to compile: $(find "$home/.cache/baca" -name '*.nbi')"
passed "nothing was compiled"
