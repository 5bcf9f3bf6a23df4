/* Records that are declared field by field. Each field lies at a multiple of its size, and a nested
 * record at a multiple of 8. The kernel gets a plain structure with the same names and places. */
#pragma once

#include "../aivsim_host/layout.h"
#include "../graph/types.h"
#include "../securec.h"

namespace aivsim {

template <class Record>
void SaveRecord(const Record &record, void *buffer, size_t capacity, const char *file, int line) {
    if (sizeof record > capacity)
        return LogErrorf(file, line, "%s has %zu bytes, and the buffer only %zu", Record::AivName(),
                         sizeof record, capacity);
    std::memcpy(buffer, &record, sizeof record);
    Placed<Record>(buffer);
}

} // namespace aivsim

/* A field's member ends in an underscore, which its name in the kernel's structure does not. */
#define BEGIN_TILING_DATA_DEF(Name)                                                           \
    class Name {                                                                              \
      public:                                                                                 \
        Name() {                                                                              \
            std::memset(static_cast<void *>(this), 0, sizeof *this);                          \
        }                                                                                     \
        static constexpr const char *AivName() {                                              \
            return #Name;                                                                     \
        }                                                                                     \
        size_t GetDataSize() const {                                                          \
            return sizeof *this;                                                              \
        }                                                                                     \
        void SaveToBuffer(void *buffer, size_t capacity, const char *file = __builtin_FILE(), \
                          int line = __builtin_LINE()) const {                                \
            ::aivsim::SaveRecord(*this, buffer, capacity, file, line);                        \
        }

#define TILING_DATA_FIELD_DEF(T, name) \
    void set_##name(T value) {         \
        name##_ = value;               \
    }                                  \
    T get_##name() const {             \
        return name##_;                \
    }                                  \
    T name##_;

#define TILING_DATA_FIELD_DEF_ARR(T, count, name)      \
    void set_##name(const T *values) {                 \
        std::memmove(name##_, values, sizeof name##_); \
    }                                                  \
    T *get_##name() {                                  \
        return name##_;                                \
    }                                                  \
    const T *get_##name() const {                      \
        return name##_;                                \
    }                                                  \
    T name##_[count];

#define TILING_DATA_FIELD_DEF_STRUCT(T, name) alignas(8) T name;

// clang-format off
#define END_TILING_DATA_DEF };
// clang-format on

#define REGISTER_TILING_DATA_CLASS(owner, Record)              \
    static const AivHostRecordClass *AIV_HOST_UNIQUE(record) = \
        ::aivsim::Enlist(AIV_HOST_LIBRARY.record_classes,      \
                         new AivHostRecordClass{nullptr, #owner, &::aivsim::layout_of<Record>});
