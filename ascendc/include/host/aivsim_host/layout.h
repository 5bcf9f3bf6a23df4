/* Finds the names, types and places of a record's members, through Clang's __builtin_dump_struct.
 */
#pragma once

#include "graph/c_types.h"
#include "library.h"

namespace aivsim {

template <class T> constexpr int32_t NumberType() {
    if constexpr (std::is_enum_v<T>)
        return NumberType<std::underlying_type_t<T>>();
    else if constexpr (std::is_same_v<T, bool>)
        return C_DT_BOOL;
    else if constexpr (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? C_DT_FLOAT : C_DT_DOUBLE;
    else if constexpr (std::is_signed_v<T>)
        return sizeof(T) == 1   ? C_DT_INT8
               : sizeof(T) == 2 ? C_DT_INT16
               : sizeof(T) == 4 ? C_DT_INT32
                                : C_DT_INT64;
    else
        return sizeof(T) == 1   ? C_DT_UINT8
               : sizeof(T) == 2 ? C_DT_UINT16
               : sizeof(T) == 4 ? C_DT_UINT32
                                : C_DT_UINT64;
}

/* Stands in for the printf that the builtin expects. Each overload takes one kind of line. */
class Members {
  public:
    template <class T> static void Visit(AivHostVisitor *visitor, const void *record) {
        Members members{visitor};
        __builtin_dump_struct(static_cast<const T *>(record), members);
    }

    /* A brace. The outermost, and those of base classes, open no member. */
    template <class... Rest> void operator()(const char *format, const Rest &...) {
        if (std::strchr(format, '{')) {
            named_.push_back(entered_);
            entered_ = false;
        } else if (std::strchr(format, '}')) {
            if (named_.back())
                visitor_->leave(visitor_);
            named_.pop_back();
        }
    }

    /* A structure, whose members follow. */
    template <size_t A, size_t B, size_t C>
    void operator()(const char *, const char (&)[A], const char (&type)[B], const char (&name)[C]) {
        visitor_->enter(visitor_, name, type, -1);
        entered_ = true;
    }

    /* A number; or the address of what the builtin cannot print, such as an array. */
    template <size_t A, size_t B, size_t C, class T>
    void operator()(const char *format, const char (&)[A], const char (&type)[B],
                    const char (&name)[C], const T &value) {
        if constexpr (!std::is_pointer_v<T>)
            Member(name, type, value);
        else if constexpr (std::is_object_v<std::remove_pointer_t<T>>)
            if (std::strstr(format, "*%p"))
                Member(name, type, *value);
    }

  private:
    explicit Members(AivHostVisitor *visitor) : visitor_(visitor) {}

    template <class T> void Member(const char *name, const char *type, const T &value) {
        using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
        const Element *first = reinterpret_cast<const Element *>(&value);
        size_t count = std::is_array_v<T> ? sizeof(T) / sizeof(Element) : 0;
        if constexpr (std::is_arithmetic_v<Element> || std::is_enum_v<Element>) {
            visitor_->numbers(visitor_, name, NumberType<Element>(), first, count);
        } else if constexpr (std::is_class_v<Element> || std::is_union_v<Element>) {
            for (size_t i = 0; i < std::max<size_t>(count, 1); i++) {
                visitor_->enter(visitor_, name, type, count ? int64_t(i) : -1);
                Visit<Element>(visitor_, first + i);
                visitor_->leave(visitor_);
            }
        }
    }

    AivHostVisitor *visitor_;
    std::vector<bool> named_;
    bool entered_ = false;
};

template <class T, class = void> constexpr const char *record_name = nullptr;
template <class T>
constexpr const char *record_name<T, std::void_t<decltype(T::AivName())>> = T::AivName();

template <class T>
inline const AivHostLayout layout_of{record_name<T>, sizeof(T), Members::Visit<T>};

/* Tells the simulator that a T now lies at `at`, which is how a record's bytes get their names. */
template <class T> void Placed(const void *at) {
    if constexpr (std::is_class_v<T>)
        if (AivHostServices *services = AIV_HOST_LIBRARY.services)
            services->placed(services, &layout_of<std::remove_cv_t<T>>, at);
}

} // namespace aivsim
