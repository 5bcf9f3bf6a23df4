#include "sim/data/contents.h"

#include <string.h>

#include "sim/data/seeded.h"
#include "sim/data/tensor_file.h"

void contents_read(const Contents *contents, int64_t offset, int64_t bytes, void *to) {
    if (bytes == 0)
        return;
    switch (contents->kind) {
    case CONTENTS_POISON: memset(to, POISON_BYTE, (size_t)bytes); break;
    case CONTENTS_SEEDED: seeded_read(contents, offset, bytes, to); break;
    case CONTENTS_BYTES: memcpy(to, contents->bytes + offset, (size_t)bytes); break;
    case CONTENTS_FILE: tensor_file_read(contents->file, offset, bytes, to); break;
    }
}

const uint8_t *contents_direct(const Contents *contents) {
    const TensorFile *file = contents->file;
    if (contents->kind == CONTENTS_FILE && !file->fortran_order && !file->big_endian)
        return file->data;
    return contents->kind == CONTENTS_BYTES ? contents->bytes : NULL;
}
