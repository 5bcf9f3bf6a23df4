/* Tensor-level vector operations. */
#pragma once

#include <aivsim/kernel.h>
