#include "../helper.h"

namespace helper {
long Twice(long value) {
    return 2 * value;
}
} // namespace helper
