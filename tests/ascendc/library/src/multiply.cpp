#include "scale/scale.h"

int scale::Multiply(int a, int b) {
    return a * b;
}
