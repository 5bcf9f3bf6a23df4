/* From a problem's genes to the options of `aivsim run`. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/hunt/start.h"

static void print_piece(const Start *start, const Problem *problem, const Piece *piece, FILE *to) {
    const char *const reals[REAL_CHOICES] = {piece->text, "1", "0.5"};
    const AivDtype *types =
        start->typings.items + problem->genes[TYPES_GENE] * start->operand_count;
    fputs(piece->then == PIECE_REAL ? reals[problem->genes[piece->index]] : piece->text, to);
    if (piece->then == PIECE_NUMBER)
        fprintf(to, "%" PRId64, problem->genes[piece->index]);
    else if (piece->then == PIECE_BOOLEAN)
        fputs(problem->genes[piece->index] ? "true" : "false", to);
    else if (piece->then == PIECE_TYPE)
        fputs(aiv_dtype_name(types[piece->index]), to);
}

static void add_option(const Start *start, const Problem *problem, const Phrasing *phrasing,
                       int64_t member, Words *options) {
    char *text = NULL;
    size_t bytes;
    FILE *to = open_memstream(&text, &bytes);
    if (to && member != EVERY_MEMBER)
        fprintf(to, "%s[%" PRId64 "]=", phrasing->name.text, member);
    else if (to && *phrasing->name.text)
        fprintf(to, "%s=", phrasing->name.text);
    for (size_t i = 0; to && i < phrasing->pieces.count; i++)
        print_piece(start, problem, &phrasing->pieces.items[i], to);
    if (to && fclose(to) == 0)
        WORDS_ADD(options, phrasing->option, text);
    else
        options->failed = true;
    free(text);
}

/* Members that are alike are described together, and the last is named for their number. */
static void add_members(const Start *start, const Problem *problem, const Phrasing *phrasing,
                        Words *options) {
    int64_t count = problem->genes[phrasing->members];
    if (phrasing->period == 1 && count > 1)
        add_option(start, problem, phrasing, EVERY_MEMBER, options);
    for (int64_t member = phrasing->period == 1 ? count - 1 : phrasing->member; member < count;
         member += phrasing->period)
        add_option(start, problem, phrasing, member, options);
}

void start_spell(const Start *start, const Problem *problem, Words *options) {
    for (size_t i = 0; i < start->phrasings.count; i++) {
        const Phrasing *phrasing = &start->phrasings.items[i];
        if (phrasing->only_with != NO_GENE && !problem->genes[phrasing->only_with])
            continue;
        if (phrasing->members == NO_GENE)
            add_option(start, problem, phrasing, EVERY_MEMBER, options);
        else
            add_members(start, problem, phrasing, options);
    }
}
