# Holds the C files of src/ to the order of their folders, which `rooms` gives: a folder includes only those before it,
# and cocos/ and game/ do not include each other. A folder that is not listed counts as its parent. The folders in
# `any_source` know no scene at all.

function room_of(path) {
    while (sub(/\/[^\/]*$/, "", path))
        if (path in place)
            return path
    return ""
}

function complain(text) {
    print text >"/dev/stderr"
    failed = 1
}

BEGIN {
    any_source = "oracle|tools/(cases|diff|explain|output|report|suite|sweep)"
    count = split(rooms, list)
    for (i = 1; i <= count; i++)
        place[list[i]] = i
}

FNR == 1 {
    own = room_of(substr(FILENAME, length("src/") + 1))
    if (own == "")
        complain(FILENAME ": its folder is not among the Makefile's ROOMS")
}

/^#include "/ && own != "" {
    split($0, words, "\"")
    other = room_of(words[2])
    if (other != "" && (place[other] > place[own] || (own ~ /^game/ && other ~ /^cocos/)))
        complain(FILENAME ":" FNR ": " own "/ may not include " other "/")
}

own ~ ("^(" any_source ")(/|$)") && /^#include ["<](cocos\/|tools\/template\/|goldframe\/(scene|stage|goldframe)\.h)|gf_(scene|stage)/ {
    complain(FILENAME ":" FNR ": " own "/ serves every type of source, and so uses oracle/source.h and no scene")
}

END {
    exit failed
}
