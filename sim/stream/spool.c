#include "sim/stream/spool.h"

#include "sim/base/error.h"

/* It goes before a piece's bytes. Pieces are known by where their bytes start. */
typedef struct Link {
    int64_t bytes;
    int64_t next; /* or 0 */
} Link;

static bool write_at(FILE *spool, int64_t offset, int whence, const void *data, size_t bytes) {
    return fseeko(spool, offset, whence) == 0 && fwrite(data, 1, bytes, spool) == bytes;
}

bool spool_append(FILE *spool, SpooledText *text, const char *piece, size_t bytes,
                  AivError *error) {
    Link link = {(int64_t)bytes};
    bool written = write_at(spool, 0, SEEK_END, &link, sizeof link);
    int64_t start = ftello(spool), last_next = text->last - (int64_t)sizeof link.next;
    if (!written || fwrite(piece, 1, bytes, spool) != bytes ||
        (text->last && !write_at(spool, last_next, SEEK_SET, &start, sizeof start)))
        return error_file(error, "write", "a temporary file");
    *text = (SpooledText){text->first ?: start, start};
    return true;
}

static bool copy_bytes(FILE *spool, int64_t bytes, FILE *out) {
    char buffer[16384];
    for (; bytes > 0; bytes -= (int64_t)sizeof buffer) {
        size_t wanted = (size_t)aiv_min(bytes, sizeof buffer);
        if (fread(buffer, 1, wanted, spool) != wanted)
            return false;
        fwrite(buffer, 1, wanted, out);
    }
    return true;
}

bool spool_copy(FILE *spool, const SpooledText *text, FILE *out, AivError *error) {
    for (Link link = {.next = text->first}; link.next;)
        if (fseeko(spool, link.next - (int64_t)sizeof link, SEEK_SET) != 0 ||
            fread(&link, sizeof link, 1, spool) != 1 || !copy_bytes(spool, link.bytes, out))
            return error_file(error, "read back", "a temporary file");
    return true;
}
