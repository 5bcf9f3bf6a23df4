/* The condition of REGISTER_TILING_FOR_TILINGKEY, which is a C expression in a string. */
#pragma once

#include <cstdint>

namespace aivsim {

/* Its one name is the key. Text that is not such an expression is no constant, so it fails to
 * build.
 */
class KeyCondition {
  public:
    constexpr KeyCondition(const char *text, uint64_t key) : at(text), key(key) {}

    constexpr bool holds() {
        uint64_t value = binary(0);
        return *at ? is_not_an_expression() : value != 0;
    }

  private:
    static uint64_t is_not_an_expression();

    constexpr bool take(const char *word) {
        while (*at == ' ' || *at == '\t')
            at++;
        int length = 0;
        for (; word[length]; length++)
            if (at[length] != word[length])
                return false;
        at += length;
        return true;
    }

    constexpr uint64_t number() {
        uint64_t base = take("0x") || take("0X") ? 16 : *at == '0' ? 8 : 10, value = 0;
        for (;; at++) {
            char letter = *at | ' ';
            if (*at >= '0' && *at <= '9')
                value = value * base + (*at - '0');
            else if (base == 16 && letter >= 'a' && letter <= 'f')
                value = value * base + (letter - 'a' + 10);
            else if (letter != 'u' && letter != 'l')
                return value;
        }
    }

    constexpr uint64_t operand() {
        if (take("(")) {
            uint64_t value = binary(0);
            return take(")") ? value : is_not_an_expression();
        }
        return take("~")                  ? ~operand()
               : take("!")                ? !operand()
               : take("-")                ? -operand()
               : take("TILING_KEY_VAR")   ? key
               : *at >= '0' && *at <= '9' ? number()
                                          : is_not_an_expression();
    }

    /* Takes the operators that bind at least so tightly. Longer signs are tried first. */
    constexpr uint64_t binary(int least) {
        for (uint64_t value = operand();;) {
            const char *before = at;
#define AIVSIM_OPERATOR(sign, binding)        \
    if (take(#sign)) {                        \
        if (binding < least)                  \
            return at = before, value;        \
        uint64_t other = binary(binding + 1); \
        value = value sign other;             \
        continue;                             \
    }
            // clang-format off
            AIVSIM_OPERATOR(||, 0) AIVSIM_OPERATOR(&&, 1) AIVSIM_OPERATOR(==, 5) AIVSIM_OPERATOR(!=, 5)
            AIVSIM_OPERATOR(<=, 6) AIVSIM_OPERATOR(>=, 6) AIVSIM_OPERATOR(<<, 7) AIVSIM_OPERATOR(>>, 7)
            AIVSIM_OPERATOR(|, 2)  AIVSIM_OPERATOR(^, 3)  AIVSIM_OPERATOR(&, 4)  AIVSIM_OPERATOR(<, 6)
            AIVSIM_OPERATOR(>, 6)  AIVSIM_OPERATOR(+, 8)  AIVSIM_OPERATOR(-, 8)  AIVSIM_OPERATOR(*, 9)
            AIVSIM_OPERATOR(/, 9)  AIVSIM_OPERATOR(%, 9)
            return value;
            // clang-format on
#undef AIVSIM_OPERATOR
        }
    }

    const char *at;
    uint64_t key;
};

} // namespace aivsim
