# Usage: sh wrapper.sh COMPILER ARGUMENT...
# lab puts lines before this one that set PATH and logs, and define is_dropped, compile and link.
# PATH is the user's, so that a compiler which is itself a wrapper, as ccache is, cannot find ours.
printf '%s\0' "$(pwd -P)" "$@" >"$logs/$$"
step=link
for word; do
    shift
    case $word in
    --version | -dump* | -print-* | --print-*) step=exec ;;
    -c | -E | -S | -M | -MM | -fsyntax-only | *c-header | *c++-header | *.gch)
        [ $step = exec ] || step=compile ;;
    esac
    is_dropped "$word" || set -- "$@" "$word"
done
[ "$#:$2" != 2:-v ] || step=exec
$step "$@"
