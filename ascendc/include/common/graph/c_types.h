/* Element types and formats under the names that host and kernel share: C_DT_FLOAT, C_FORMAT_ND. */
#pragma once

typedef enum {
#define DATA_TYPE(name, number, bits) C_DT_##name = number,
#include "data_types.def"
#undef DATA_TYPE
} C_DataType;

typedef enum {
#define FORMAT(name, number) C_FORMAT_##name = number,
#include "formats.def"
#undef FORMAT
} C_Format;
