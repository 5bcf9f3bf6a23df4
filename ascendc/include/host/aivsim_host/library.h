/* The C++ side of boundary.h: the library's one exported object, and errors. */
#pragma once

#include "boundary.h"
#include "standard.h"

extern "C" {
__attribute__((visibility("default"), used)) inline AivHostLibrary AIV_HOST_LIBRARY;
}

/* Operators open these with `using namespace`, whatever else they have included. */
namespace AscendC {}
namespace optiling {}
namespace ops {}

namespace aivsim {

/* Puts an entry at the head of one of the library's lists. */
template <class Entry> Entry *Enlist(const Entry *&head, Entry *entry) {
    entry->next = head;
    head = entry;
    return entry;
}

template <class Items> AivHostVector View(const Items &items) {
    return {std::size(items), std::size(items), (void *)std::data(items)};
}

inline void LogError(const char *file, int line, const char *format, va_list arguments) {
    if (AivHostServices *services = AIV_HOST_LIBRARY.services)
        services->error(services, file, line, format, arguments);
}

__attribute__((format(printf, 3, 4))) inline void LogErrorf(const char *file, int line,
                                                            const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LogError(file, line, format, arguments);
    va_end(arguments);
}

} // namespace aivsim

#define AIV_HOST_PASTE(a, b) a##b
#define AIV_HOST_JOIN(a, b) AIV_HOST_PASTE(a, b)
#define AIV_HOST_UNIQUE(name) AIV_HOST_JOIN(aiv_host_##name, __COUNTER__)
