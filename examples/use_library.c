/* A program that asks the library which tile size is fastest.
 *
 *     cc use_library.c $(pkg-config --cflags --libs aivsim) -o use_library
 *     ./use_library add.c
 */
#include <stdio.h>

#include <aivsim/run.h>

int main(int argc, char **argv) {
    const char *target = argc > 1 ? argv[1] : "diag_flat";
    const char *const tiles[] = {"256", "1024", "4096", NULL};
    for (const char *const *tile = tiles; *tile; tile++) {
        const AivOption options[] = {{"shape", "1024"}, {"tile", *tile}, {0}};
        AivError error;
        AivRun *run = aiv_run(target, options, &error);
        if (!run) {
            fprintf(stderr, "%s\n", error.message);
            return (int)error.status;
        }
        for (size_t i = 0; i < run->fault_count; i++)
            printf("%s: %s\n", run->faults[i].severity, run->faults[i].message);
        if (run->status == AIV_OK)
            printf("tile %4s: %.2f us, %s\n", *tile, run->time_us,
                   run->verdict == AIV_RIGHT ? "verified" : run->why_not);
        aiv_run_free(run);
    }
    return 0;
}
