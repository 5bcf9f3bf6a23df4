#pragma once

namespace scale {

class Scale {
  public:
    explicit Scale(int factor) : factor_(factor) {}
    virtual ~Scale();
    virtual int Of(int value) const;

  private:
    int factor_;
};

struct Whole {
    int value;
    operator int() const;
};

using whole_t = Whole;

int Multiply(int a, int b);

} // namespace scale
