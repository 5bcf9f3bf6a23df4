#pragma once

#include "aivsim_device/simt/vectors.h"
