/* The source outside an operator's own folders that its build may reach. */
#pragma once

#include "ascendc/folder/tree.h"

/* A hash of the include folders, the --with trees, its repository and the operators beside it. It
 * reads each of their C++ files. */
uint64_t surroundings_hash(const Tree *tree);
