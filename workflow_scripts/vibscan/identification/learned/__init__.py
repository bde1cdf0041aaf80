"""EFDD whose settings a small network chooses or weighs, after the damping paper."""
