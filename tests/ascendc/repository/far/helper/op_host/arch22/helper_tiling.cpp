#error "this is another chip's"
long helper::Twice(long value) {}
