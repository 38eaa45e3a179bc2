# Holds the C files of src/ to the order of their folders, which `rooms` gives: a folder includes only those before it,
# and cocos/ and game/ do not include each other. A folder that is not listed counts as its parent.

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

END {
    exit failed
}
