#!/bin/sh
# Checks golden/ on several machines with GNU parallel, and merges their results into report/.
#
#     check-over-ssh.sh user@one,user@two,: 8
#
# The first argument is parallel's --sshlogin, where ":" is this machine; the second is the number of shards.
# Each machine needs rsync, and goldframe on its PATH or at $GOLDFRAME.
set -eu
machines=$1 count=$2 goldframe=${GOLDFRAME:-goldframe}

# With nothing to merge, merge only removes the last report, which must not stand if this script is cut short.
"$goldframe" merge -o report 2>/dev/null || true

# A job on another machine gets a copy of golden/ in a scratch folder. Only a job on this one inherits CHECKOUT.
export CHECKOUT="$PWD"
job="cd \"\${CHECKOUT:-.}\" && '$goldframe' check golden --shard {}/$count --report shard-{} >/dev/null"

# Bad cases make jobs fail, so the verdict is left to merge, which also names a shard that did not come back.
seq "$count" | sed 's/^/shard-/' | xargs rm -rf
seq "$count" | parallel --sshlogin "$machines" --jobs 1 --workdir ... \
    --transferfile golden --return 'shard-{}' --cleanup "$job" || true
set --
for shard in $(seq "$count"); do
    [ ! -f "shard-$shard/report.json" ] || set -- "$@" "shard-$shard"
done
[ $# -gt 0 ] || { echo "No shard came back from $machines." >&2; exit 2; }
exec "$goldframe" merge "$@" -o report
