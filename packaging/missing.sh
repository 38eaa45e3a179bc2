#!/bin/sh
# missing.sh PROBE:PACKAGE...
# Prints the packages whose probe is not on this machine. $CC and $FLAGS say where to look for headers.

has_program() {
    command -v "$1" >/dev/null 2>&1
}

has() {
    case $1 in
    *.h)
        if has_program "${CC%% *}"; then
            echo "#include <$1>" | eval "$CC $FLAGS -E -x c -" >/dev/null 2>&1
        else
            [ -e "/usr/include/$1" ]
        fi
        ;;
    /*) ls -d $1 >/dev/null 2>&1 ;;
    *.so) PATH=$PATH:/sbin ldconfig -p | grep -qF "$1" ;;
    *) has_program "$1" ;;
    esac
}

has_program "${CC%% *}" || if [ "$CC" = cc ]; then printf ' gcc'; else printf ' %s' "${CC%% *}"; fi
for need; do
    has "${need%:*}" || printf ' %s' "${need##*:}"
done
