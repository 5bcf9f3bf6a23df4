# Filled in with the layer's first source file.
