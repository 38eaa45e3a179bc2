# Sums gcov's summary over our own files, and names those with the most lines that never ran.
/^File/ { file = substr($2, 2, length($2) - 2) }
/^Lines executed/ && file ~ /^(src|include)\// {
    split($2, share, /[:%]/)
    missed = int($4 * (100 - share[2]) / 100 + 0.5)
    all += $4
    all_missed += missed
    if (missed >= 15)
        printf "%5d of %4d lines never ran in %s\n", missed, $4, file | "sort -rn"
    file = ""
}
END {
    close("sort -rn")
    covered = all ? 100 * (all - all_missed) / all : 0
    printf "The tests run %.1f%% of the library's %d lines\n", covered, all
    exit covered < least
}
