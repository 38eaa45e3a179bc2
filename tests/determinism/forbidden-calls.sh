#!/bin/sh
# forbidden-calls.sh ARCHIVE [OBJECT...]
# Fails, naming them, if that code calls libc functions whose results vary, or which print or exit. A good libm is
# seldom one bit off, so a call to it can hide from the hashes.
set -eu
varying='(a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)[fl]?'
stateful='s?rand(om)?(_r)?|[a-z]rand48|setlocale|strtok|strerror|atof'
loud='v?[fd]?printf|f?puts|putchar|perror|stdout|stderr|_?[eE]xit|abort|__assert_fail'

called=$(nm -ju "$@")
echo "$called" | grep -qx calloc
found=$(echo "$called" | sed -E 's/^__(.*)_(chk|finite)$/\1/' | grep -xE "$varying|$stateful|$loud" | sort -u | xargs)
[ -z "$found" ] || { echo "$1, or an object named after it, calls $found" >&2; exit 1; }
