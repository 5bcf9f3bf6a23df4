#include "scale/scale.h"

namespace scale {

Scale::~Scale() {}

int Scale::Of(int value) const {
    return Multiply(factor_, value);
}

} // namespace scale
