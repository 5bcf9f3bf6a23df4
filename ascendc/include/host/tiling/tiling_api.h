/* The host side of the high-level calls. It has other names in other folders, so it includes
 * nothing by a relative path. */
#pragma once

#include "aivsim_host/high/maths.h"
#include "aivsim_host/high/normalise.h"
#include "aivsim_host/high/quantise.h"
#include "aivsim_host/high/rearrange.h"
#include "aivsim_host/high/sort.h"
