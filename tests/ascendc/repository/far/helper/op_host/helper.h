#pragma once

namespace helper {
long Twice(long value);
}
