/* program SCRATCH: the tour as a user's program, linked with the shared library. */
#include "tour.h"

int main(int count, char **words)
{
    int failed = count != 2;
    for (const tour_leg *leg = tour_legs; count == 2 && leg->name; leg++) {
        gf_error error;
        if (tour_walk(leg, words[1], &error) != GF_OK) {
            fprintf(stderr, "%s: %s\n", leg->name, error.message);
            failed = 1;
        }
    }
    return failed;
}
