/* Any bytes are refused, or give a tensor all of which can be read from within them. */
#include <stdlib.h>

#include "sim/data/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    TensorFile file = {0};
    AivError error;
    if (!npy_parse(&file, data, bytes, &error))
        return 0;
    uint8_t piece[61];
    for (int64_t at = 0; at < file.bytes; at += sizeof piece)
        tensor_file_read(&file, at, aiv_min(file.bytes - at, sizeof piece), piece);
    tensor_file_hash(&file);
    char header[NPY_HEADER_BYTES];
    if (npy_header(&file.type, header) % 64 != 0)
        abort();
    return 0;
}
