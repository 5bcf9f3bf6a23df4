/* The high-level calls. */
#pragma once

#include "aivsim_device/high/fill.h"
#include "aivsim_device/high/filter.h"
#include "aivsim_device/high/maths.h"
#include "aivsim_device/high/normalise.h"
#include "aivsim_device/high/quantise.h"
#include "aivsim_device/high/reduce.h"
#include "aivsim_device/high/softmax.h"
#include "aivsim_device/high/sort.h"
#include "aivsim_device/high/transpose.h"
