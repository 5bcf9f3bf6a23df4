#include "scale/scale.h"

scale::Whole::operator int() const {
    return value;
}
