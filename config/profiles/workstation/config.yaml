# The default of `vibscan run`: every core, and as many jobs at once as fit in the memory.
__use_yte__: true
__definitions__:
  - import psutil
cores: all
resources:
  mem_mb: ?psutil.virtual_memory().total * 9 // 10_000_000
