/* The functions of sim/isa/vector/sorting.def. Scores are read from the values, so that marks of
 * garbage go where their records do. */
#include "sim/vector/work.h"

#include <math.h>

#include "sim/data/dtype.h"

enum { DST, A, B, GROUP = REPEAT_BYTES / RECORD_BYTES, LISTS = MAX_VECTOR_OPERANDS - A };

static double score_at(const Work *work, int64_t address) {
    return aiv_element(work->geometry->dtype, work->ub + address, 0);
}

static bool comes_before(double score, double other) {
    return isnan(score) ? !isnan(other) : score > other;
}

static void sort(const Work *work) {
    const Place *places = work->geometry->places;
    int size = places[A].size;
    for (int64_t first = 0; first < work->count; first += GROUP) {
        double scores[GROUP];
        for (int i = 0; i < GROUP; i++)
            scores[i] = score_at(work, places[A].at.address + (first + i) * size);
        for (int i = 0; i < GROUP; i++) {
            int64_t rank = first;
            for (int j = 0; j < GROUP; j++)
                rank += j < i ? !comes_before(scores[i], scores[j])
                              : comes_before(scores[j], scores[i]);
            uint32_t record[2] = {0};
            memcpy(&record[0], work->from[A] + places[A].at.address + (first + i) * size,
                   (size_t)size);
            memcpy(&record[1],
                   work->from[B] + places[B].at.address + (first + i) * sizeof(uint32_t),
                   sizeof(uint32_t));
            memcpy(work->to + places[DST].at.address + rank * RECORD_BYTES, record, sizeof record);
        }
    }
}

/* The list whose next record comes first, and that record's address; or -1 if there is none. */
static int next_list(const Work *work, int64_t start, const int64_t *taken, int64_t *source) {
    int best = -1;
    for (int list = 0; list < LISTS; list++) {
        int64_t address, bytes = work->geometry->places[A + list].repeat_stride;
        if (taken[list] * RECORD_BYTES >= bytes) {
            if (bytes > 0 && work->mode)
                return -1;
        } else if (!work_find(work, A + list, (start + taken[list]) * RECORD_BYTES, &address)) {
            return -1;
        } else if (best < 0 || comes_before(score_at(work, address), score_at(work, *source))) {
            best = list;
            *source = address;
        }
    }
    return best;
}

static void merge(const Work *work) {
    int64_t rows = work->geometry->repeats / work->geometry->row_repeats;
    for (int64_t start = 0; start < rows * work->count; start += work->count) {
        int64_t taken[LISTS] = {0}, source = 0, address;
        for (int64_t i = start; i < start + work->count; i++) {
            int list = next_list(work, start, taken, &source);
            if (list < 0 || !work_find(work, DST, i * RECORD_BYTES, &address))
                break;
            memcpy(work->to + address, work->from[A + list] + source, RECORD_BYTES);
            taken[list]++;
        }
        uint64_t *result = &work->registers->results[AIV_RESULT_MERGED];
        *result = 0;
        for (int list = 0; list < LISTS; list++)
            *result |= (uint64_t)taken[list] << 16 * list;
    }
}

VectorFunction *const sorting_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/sorting.def"
#undef VECTOR
};
