/* Source lines. Compiled Ascend C has a site for each way of reaching a line, so two sites are the
 * same line by what they hold, and not by their addresses. */
#pragma once

#include <aivsim/types.h>
#include <string.h>

/* Orders sites by line, whatever their callers. The lines of a recorded stream that came from one
 * kernel line are equal. */
static inline int site_compare(const AivSite *a, const AivSite *b) {
    if (a->group > 0 || b->group > 0)
        return (int)(aiv_max(a->group, 0) - aiv_max(b->group, 0));
    return a->line != b->line ? a->line - b->line : strcmp(a->file, b->file);
}

/* Either may be NULL. */
static inline bool site_same_line(const AivSite *a, const AivSite *b) {
    return a == b || (a && b && site_compare(a, b) == 0);
}

/* The site and its callers; 0 for NULL. */
static inline size_t site_depth(const AivSite *site) {
    size_t depth = 0;
    for (; site; site = aiv_site_caller(site))
        depth++;
    return depth;
}
