sources = files('stack.cpp')
