#error "this only calls what is wanted"
int Other(scale::Scale &scale) {
    if (Multiply(1, 2)) {
        return scale::Multiply(3, 4);
    }
}
