/* check_goldens EVERY CASE...: whether this build gives each case's frames.sum, byte for byte. It needs only the
 * library, so it can be built for an emulator. */
#include "determinism/sums.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    int every = count > 2 ? (int)strtol(words[1], NULL, 10) : 0;
    if (every < 1) {
        fputs("usage: check_goldens EVERY CASE...\n", stderr);
        return 2;
    }
    int failed = 0;
    for (int i = 2; i < count; i++) {
        gf_error error;
        if (test_check_sum(words[i], every, &error) != GF_OK) {
            fprintf(stderr, "%s\n", error.message);
            failed++;
        }
    }
    printf("%d of %d cases\n", count - 2 - failed, count - 2);
    return failed != 0;
}
