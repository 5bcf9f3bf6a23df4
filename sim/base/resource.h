/* Text files that are built into the program. cmake/Embed.cmake makes the tables. */
#pragma once

/* A table of resources ends with one whose name is NULL. */
typedef struct Resource {
    const char *name; /* "parts.ini" */
    const char *path; /* "sim/chip/data/parts.ini" */
    const char *text;
} Resource;

/* NULL if the table has no such name. */
const Resource *resource_find(const Resource *table, const char *name);

#define RESOURCE_INCLUDE(label, file)                                                    \
    __asm__(".pushsection .rodata\n.globl " #label "\n.hidden " #label "\n" #label ":\n" \
            ".incbin \"" file "\"\n.byte 0\n.popsection");                               \
    extern const char label[]
