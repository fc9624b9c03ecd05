"""The Python API of Griddly 1.6.7, on our engine. It follows old Gym: `step` gives four values."""
