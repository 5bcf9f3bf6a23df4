#include "scale/scale.h"

scale::whole_t::operator int() const {
    return value;
}
