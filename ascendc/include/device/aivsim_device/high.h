/* The high-level calls. */
#pragma once

#include "aivsim_device/high/fill.h"
#include "aivsim_device/high/maths.h"
#include "aivsim_device/high/normalise.h"
#include "aivsim_device/high/reduce.h"
#include "aivsim_device/high/softmax.h"
