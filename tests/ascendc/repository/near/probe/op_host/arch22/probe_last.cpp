// Nothing refers to this file. It is compiled for its registration, though that is indented.
#define REGISTER_LAST(value) static const int registered = last_field = value;

namespace optiling {

extern int last_field;

// clang-format off
    REGISTER_LAST(5)
// clang-format on

} // namespace optiling
