#error "this only calls what is wanted, or has its name in another class"
int scale::Rival::Of(scale::Scale value) {
    return 0;
}

int Other(scale::Scale &scale) {
    if (Multiply(1, 2)) {
        return scale::Multiply(3, 4);
    }
}
