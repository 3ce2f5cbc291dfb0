# What every scenario has. It runs in an empty folder, `project`, with lab on PATH. $OUTSIDE is the
# folder around it, and $DATA is tests/data. Any command that fails ends the scenario.
set -eEu
trap 'echo "failed at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid
OUTSIDE=$PWD
export HOME=$OUTSIDE/home
mkdir project home
cd project

# Usage: expect CODE COMMAND... Keeps all that it prints, for `said`.
expect() {
    local wanted=$1 code=0
    shift
    "$@" >"$OUTSIDE/printed" 2>&1 || code=$?
    ((code == wanted)) || { echo "exit code $code, not $wanted, of: $*" && cat "$OUTSIDE/printed" && false; } >&2
}

# Lines are wrapped, and JSON is indented, so all spaces count as one.
has_said() {
    tr -s ' \n' ' ' <"$OUTSIDE/printed" | grep -qF -- "$1"
}

said() {
    has_said "$1" || { echo "'$1' is not in:" && cat "$OUTSIDE/printed" && false; } >&2
}

never_said() {
    ! has_said "$1" || { echo "'$1' is in:" && cat "$OUTSIDE/printed" && false; } >&2
}

# Names, contents, modes and dates.
state_of() {
    find "$@" \( -type d -printf '%p %m\n' \) -o -printf '%p %m %s %T@ %l\n' | sort
    find "$@" -type f -exec md5sum {} + | sort
}

# Usage: remember FOLDER..., and later assert_unchanged.
remember() {
    remembered=("$@")
    state_of "$@" >"$OUTSIDE/state"
}

assert_unchanged() {
    state_of "${remembered[@]}" | diff "$OUTSIDE/state" - >&2
}

commit() {
    git add -A
    git commit -qm "${1:-change}"
}

# Usage: write_program FILE WORD. The program prints the word.
write_program() {
    printf '#include <stdio.h>\nint main(void) { puts("%s"); }\n' "$2" >"$1"
}

# One round is enough where no time is looked at.
time_once() {
    lab time --rounds=1 --format=json "$@"
}

assert_outputs_differ() {
    said "\"differing\": \"${1:-standard output}\""
}

assert_outputs_agree() {
    never_said '"differing"'
}
