/* Names and lengths of element types and formats. */
#pragma once

#include "../types.h"

namespace ge {

struct TypeUtils {
    static std::string DataTypeToSerialString(DataType type) {
        if (type == DT_BF16)
            return "DT_BFLOAT16";
        switch (type) {
#define DATA_TYPE(name, number, bits) \
    case DT_##name:                   \
        return "DT_" #name;
#include "graph/data_types.def"
#undef DATA_TYPE
        }
        return "UNDEFINED";
    }

    static std::string FormatToSerialString(Format format) {
        return GetFormatName(static_cast<Format>(GetPrimaryFormat(format)));
    }

    static AscendString DataTypeToAscendString(DataType type) {
        return DataTypeToSerialString(type).c_str();
    }

    static AscendString FormatToAscendString(Format format) {
        return FormatToSerialString(format).c_str();
    }

    static bool GetDataTypeLength(DataType type, uint32_t &length) {
        int size = GetSizeByDataType(type);
        if (size > 0)
            length = size;
        return size > 0;
    }
};

} // namespace ge
