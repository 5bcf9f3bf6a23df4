/* Records that are declared field by field. Each field lies at a multiple of its size, and a nested
 * record at a multiple of 8. The kernel gets a plain structure with the same names and places. */
#pragma once

#include "../aivsim_host/layout.h"
#include "../graph/types.h"
#include "../securec.h"

namespace aivsim {

/* The vendor's record points to its buffer, and an assignment copies that pointer. So what is then
 * set in the copy reaches the original too, and tilings rely on it. */
class SharedRecords {
  public:
    static void Assign(void *copy, const void *original, size_t bytes) {
        std::memmove(copy, original, bytes);
        char *buffer = Buffer(static_cast<char *>(const_cast<void *>(original)));
        if (buffer != copy)
            first_ = new Link{static_cast<char *>(copy), buffer, bytes, first_};
    }

    /* Where a member's bytes are shared; the member itself if they are not. */
    template <class T> static T *Buffer(T *member) {
        for (const Link *link = first_; link; link = link->next)
            if (size_t offset = uintptr_t(member) - uintptr_t(link->copy); offset < link->bytes)
                return reinterpret_cast<T *>(link->buffer + offset);
        return member;
    }

    static void Set(void *member, const void *values, size_t bytes) {
        std::memmove(member, values, bytes);
        std::memmove(Buffer(member), member, bytes);
    }

    static void Forget(const void *record) {
        for (Link **at = &first_; *at;)
            if (Link *link = *at; link->copy == record || link->buffer == record) {
                *at = link->next;
                delete link;
            } else {
                at = &link->next;
            }
    }

  private:
    struct Link {
        char *copy, *buffer;
        size_t bytes;
        Link *next;
    };
    static inline Link *first_ = nullptr;
};

template <class Record>
void SaveRecord(const Record &record, void *buffer, size_t capacity, const char *file, int line) {
    if (sizeof record > capacity)
        return LogErrorf(file, line, "%s has %zu bytes, and the buffer only %zu", Record::AivName(),
                         sizeof record, capacity);
    std::memcpy(buffer, static_cast<const void *>(SharedRecords::Buffer(&record)), sizeof record);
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
        Name(const Name &) = default;                                                         \
        Name &operator=(const Name &original) {                                               \
            ::aivsim::SharedRecords::Assign(this, &original, sizeof *this);                   \
            return *this;                                                                     \
        }                                                                                     \
        ~Name() {                                                                             \
            ::aivsim::SharedRecords::Forget(this);                                            \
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

#define TILING_DATA_FIELD_DEF(T, name)                                \
    void set_##name(T value) {                                        \
        ::aivsim::SharedRecords::Set(&name##_, &value, sizeof value); \
    }                                                                 \
    T get_##name() const {                                            \
        return name##_;                                               \
    }                                                                 \
    T name##_;

#define TILING_DATA_FIELD_DEF_ARR(T, count, name)                      \
    void set_##name(const T *values) {                                 \
        ::aivsim::SharedRecords::Set(name##_, values, sizeof name##_); \
    }                                                                  \
    T *get_##name() {                                                  \
        return ::aivsim::SharedRecords::Buffer(&*name##_);             \
    }                                                                  \
    const T *get_##name() const {                                      \
        return ::aivsim::SharedRecords::Buffer(&*name##_);             \
    }                                                                  \
    T name##_[count];

#define TILING_DATA_FIELD_DEF_STRUCT(T, name) alignas(8) T name;

// clang-format off
#define END_TILING_DATA_DEF };
// clang-format on

#define REGISTER_TILING_DATA_CLASS(owner, Record)              \
    static const AivHostRecordClass *AIV_HOST_UNIQUE(record) = \
        ::aivsim::Enlist(AIV_HOST_LIBRARY.record_classes,      \
                         new AivHostRecordClass{nullptr, #owner, &::aivsim::layout_of<Record>});
