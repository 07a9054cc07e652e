"""What the compiled kernels know of an agent. Each part is written only by the module that defines it."""
