/* The standard headers that the vendor's bring with them, and that operators therefore use without
 * naming. */
#pragma once

#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

using std::map, std::string, std::vector; // NOLINT(google-global-names-in-headers)
