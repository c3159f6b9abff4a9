# add_aether_kernels()
