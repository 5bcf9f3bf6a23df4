#pragma once

#include "aivsim_device/simt/c_math.h"
