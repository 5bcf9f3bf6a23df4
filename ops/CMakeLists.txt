aivsim_layer(ops)
target_link_libraries(aivsim_ops PUBLIC aivsim_api INTERFACE aivsim_sim)
# A device's integers wrap, and a kernel must survive any tiling record that it is given.
target_compile_options(aivsim_ops PRIVATE -fwrapv)
# Faults name a kernel's file from the project's root, even if ccache has made its path relative.
target_compile_options(aivsim_ops PRIVATE -fmacro-prefix-map=../=)
